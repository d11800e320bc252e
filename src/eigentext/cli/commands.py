"""The table of commands, and the overview that `eigentext --help` prints."""

from collections.abc import Iterator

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


def name_of(command: str) -> str:
    return command.partition(":")[2].rstrip("_").replace("_", "-")


def overview() -> Iterator[str]:
    from textwrap import fill

    yield "Learn a semantic space from your own documents, and put it to work.\n"
    yield '  eigentext index FOLDER,  then  eigentext search "QUERY"  or  eigentext serve\n'
    width = max(map(len, COMMANDS)) + 2
    for task, commands in COMMANDS.items():
        names = "  ".join(map(name_of, commands))
        indents = {"initial_indent": task.ljust(width), "subsequent_indent": " " * width}
        yield fill(names, 80, break_on_hyphens=False, **indents)  # type: ignore[arg-type]
    yield "\n`eigentext COMMAND --help` explains a command. `eigentext help` lists them all."
