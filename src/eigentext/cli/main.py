"""The `eigentext` program: its commands, and how errors and warnings reach the user."""

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from cyclopts import App, CycloptsError, Group, Parameter

from eigentext import __version__, progress
from eigentext.cli.output import say
from eigentext.cli.progress_display import ProgressDisplay
from eigentext.errors import EigentextError, EigentextWarning

# Commands by task, each as "module:function". A module is imported only when its command runs.
COMMANDS = {
    "Start": ["indexing:index", "serving:serve", "demo:demo"],
    "Search": ["searching:search", "searching:similar", "terms:terms"],
    "Spaces and languages": ["spaces:train", "spaces:import_", "terms:translate", "terms:complete"],
    "Explore": [
        f"exploring:{name}" for name in ("entities", "graph", "discover", "senses", "variants")
    ],
    "Organise": [
        "categorizing:categorize",
        "categorizing:mislabelled",
        "clustering:cluster",
        "clustering:concepts",
        *(f"repeats:{name}" for name in ("duplicates", "diff", "boilerplate", "conversations")),
        *(f"summarizing:{name}" for name in ("segment", "thread", "summarize")),
    ],
    "Review": [
        f"reviewing:{name}" for name in ("review", "decide", "recall", "tag", "note", "annotations")
    ],
    "Alert and match": [
        *(f"alerting:{name}" for name in ("profile", "filter_", "watch", "alerts", "history")),
        "experts:experts",
        "assigning:assign",
    ],
    "Compare": [
        f"comparing:{name}" for name in ("compare", "coherence", "synonym_test", "predication")
    ],
    "Assess writing": [
        "grading:grade",
        "grading:grade_first",
        "grading:check_answers",
        "grading:check_summaries",
        "grading:trace_sources",
        "grading:read_next",
    ],
    "Share": ["serving:users", "serving:mcp"],
    "Measure": ["measuring:evaluate", "measuring:tune"],
    "Look after a collection": [
        "upkeep:info",
        "indexing:remove",
        "indexing:rebuild",
        "upkeep:compact",
        "upkeep:check",
        "upkeep:backup",
        "upkeep:export",
        "upkeep:save_space",
    ],
}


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
            name = function.rstrip("_").replace("_", "-")
            app.command(target, name=name, group=group, sort_key=order)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    with warnings.catch_warnings(), progress.reporting_to(ProgressDisplay().stage):
        warnings.simplefilter("always", EigentextWarning)
        warnings.showwarning = _show_warning
        try:
            app = make_app(load_all=not arguments or arguments[0].startswith("-"))  # for help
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
