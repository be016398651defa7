"""Boltzmann machines and simulated annealing.

The names load on first use, so that the command line and the window start quickly and Qt stays out of scripts.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bm_gui.api import Simulation, anneal, exact, save, train
    from bm_gui.core.breakpoints import Breakpoints
    from bm_gui.core.messages import InputError
    from bm_gui.core.network import Network
    from bm_gui.files.load import load
    from bm_gui.problems.problem import Problem
    from bm_gui.ui.app import run, show

__all__ = [
    "Breakpoints",
    "InputError",
    "Network",
    "Problem",
    "Simulation",
    "anneal",
    "exact",
    "load",
    "run",
    "save",
    "show",
    "train",
]

_MODULES = {
    "Breakpoints": "core.breakpoints",
    "InputError": "core.messages",
    "Network": "core.network",
    "Problem": "problems.problem",
    "load": "files.load",
    "run": "ui.app",
    "show": "ui.app",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'bm_gui' has no attribute {name!r}")
    return getattr(import_module(f"bm_gui.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
