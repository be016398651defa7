"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any], nogil: bool = True) -> Callable[..., Any]:
    """Compile on first use and keep the result on disk. No fastmath: saved runs travel between machines."""
    kernel = numba.njit(nogil=nogil, error_model="numpy")(function)
    try:
        kernel.enable_caching()
    except RuntimeError:
        return kernel  # No cache folder is writable, so each process compiles anew.
    return kernel


def compiled_brief(function: Callable[..., Any]) -> Callable[..., Any]:
    """For work of a millisecond, which is less than the wait to get the GIL back from a busy window."""
    return compiled(function, nogil=False)
