"""The `eigentext` program: running a command, and how errors and warnings reach the user."""

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from cyclopts import App, CycloptsError, Group, Parameter

from eigentext import __version__, progress
from eigentext.cli.commands import COMMANDS, name_of, overview
from eigentext.cli.output import say
from eigentext.cli.progress_display import ProgressDisplay
from eigentext.errors import EigentextError, EigentextWarning


def make_app(load_all: bool = False) -> App:
    app = App(
        name="eigentext",
        help="Learn a semantic space from your own documents, and put it to work.",
        version=__version__,
        help_format="plaintext",
        default_parameter=Parameter(negative_iterable=(), negative_none=()),
        result_action="return_value",
    )
    for place, (task, commands) in enumerate(COMMANDS.items()):
        group = Group(task, sort_key=place)
        for order, command in enumerate(commands):
            module, _, function = f"eigentext.cli.{command}".partition(":")
            target = (
                getattr(import_module(module), function) if load_all else f"{module}:{function}"
            )
            app.command(target, name=name_of(command), group=group, sort_key=order)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    if list(arguments) in ([], ["-h"], ["--help"]):
        print(*overview(), sep="\n")
        return 0
    if arguments[0] == "help":
        arguments = [*arguments[1:], "--help"]
    with warnings.catch_warnings(), progress.reporting_to(ProgressDisplay().stage):
        warnings.simplefilter("always", EigentextWarning)
        warnings.showwarning = _show_warning
        try:
            app = make_app(load_all=arguments[0] in ("-h", "--help"))
            status = app(list(arguments), exit_on_error=False, print_error=False)
            sys.stdout.flush()
            return status or 0
        except CycloptsError as error:
            command = " ".join(["eigentext", *(error.command_chain or ())])
            say(f"Error: {error} See `{command} --help`.")
            return 2
        except EigentextError as error:
            say(f"Error: {error}")
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except OSError as error:
            say(
                f"Error: {error.filename}: {error.strerror}."
                if error.filename
                else f"Error: {error}"
            )
        except MemoryError:
            say("Error: out of memory. Try --train-sample, or fewer --dims.")
    return 1


def main() -> None:
    # All parallel work runs on our own pool, so BLAS need not spend time starting one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Imports and reading make many objects that all stay alive. Searching them for cycles, at the
    # default rate and again on exit, would take a fifth of a search's time.
    gc.set_threshold(200_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _show_warning(message: Warning | str, *details: Any, **more: Any) -> None:
    say(f"Warning: {message}")
