"""The command line."""

import io
import os
import sys
from collections.abc import Sequence

from bm_gui.cli.arguments import parser_for
from bm_gui.cli.commands import COMMANDS, window
from bm_gui.core.messages import InputError

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack λ, or a neuron's name
    try:
        name = arguments[0] if arguments and arguments[0] in COMMANDS else None
        status = (COMMANDS[name] if name else window)(parser_for(name).parse_args(arguments[bool(name) :]))
        sys.stdout.flush()
    except InputError as error:
        print(f"bm-gui: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("bm-gui: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
        return BROKEN_PIPE
    return status or 0
