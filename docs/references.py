"""Write the command and Python references from the source: `make references`."""

import inspect
import re
from pathlib import Path

import eigentext
from eigentext.cli.commands import COMMANDS, name_of
from eigentext.cli.main import make_app

GENERATED = "Generated from the source by `make references`."


def one_line(text):
    return " ".join((text or "").split()).replace("|", r"\|")


def commands():
    app = make_app(load_all=True)
    yield f"# Commands\n\n{GENERATED} Every command takes `-c FOLDER` for the collection"
    yield "and `--json` for JSON Lines. Results go to standard output, all else to standard error."
    first_with = {}
    for task, entries in COMMANDS.items():
        yield f"\n## {task}"
        for name in map(name_of, entries):
            about = inspect.getdoc(app[name].default_command).partition("\nArgs:")[0]
            yield f"\n### {name}\n\n{about.strip()}"
            groups = {}
            for argument in app[name].assemble_argument_collection(
                default_parameter=app.default_parameter, parse_docstring=True
            ):
                group = argument.parameter.group[0].name
                if argument.show and group != "Common":
                    names = " ".join(f"`{flag}`" for flag in argument.names)
                    row = f"| {names} | {one_line(argument.parameter.help)} |"
                    groups.setdefault(group, []).append(row)
            rows, shared = [], []
            for group, own in groups.items():
                first = first_with.setdefault(tuple(own), name)
                if first != name and len(own) > 3:
                    shared.append(
                        f"the {group.removeprefix('The ')} options of [{first}](#{first})"
                    )
                else:
                    rows += own
            if rows:
                yield from ("\n| Option | Meaning |\n|---|---|", *rows)
            if shared:
                yield f"\nIt also takes {', and '.join(shared)}."


def signature(function):
    kept = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self" and not parameter.name.startswith("_")
    ]
    return re.sub(r"<[^,]*>", "...", str(inspect.Signature(kept)))


def summary(thing):
    return one_line((inspect.getdoc(thing) or "").partition("\n\n")[0])


def python():
    yield f"# Python names\n\n{GENERATED} `help(et.NAME)` has the details of each."
    things = {name: getattr(eigentext, name) for name in eigentext.__all__}
    packages = {}
    for name, thing in sorted(things.items()):
        packages.setdefault(thing.__module__.split(".")[1], []).append(name)
    for package, names in sorted(packages.items()):
        yield f"\n## {package}\n"
        for name in names:
            thing = things[name]
            is_error = isinstance(thing, type) and issubclass(thing, Exception)
            yield f"- `et.{name}{'' if is_error else signature(thing)}`: {summary(thing)}"
            for member in vars(thing) if isinstance(thing, type) else ():
                method = getattr(thing, member)
                if not member.startswith(("_", "set_")) and callable(method):
                    yield f"  - `.{member}{signature(method)}` {summary(method)}".rstrip()


def pages():
    return {"commands.md": "\n".join([*commands(), ""]), "python.md": "\n".join([*python(), ""])}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")
