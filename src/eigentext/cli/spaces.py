"""Commands that make a space file: from documents, translations, or another tool's files."""

import time
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag, Threads, keywords
from eigentext.cli.flags import BuildFlags, ReadFlags, SpaceFlags
from eigentext.cli.output import say, show_json
from eigentext.collection.lone_space import train_space
from eigentext.core.files import check_output, refuse_existing
from eigentext.core.parallel import use_threads
from eigentext.errors import InputError, plural
from eigentext.space.interchange.importing import import_space
from eigentext.space.space import Space

Output = Annotated[Path, Parameter(alias="-o", help="The space file to write.")]
Overwrite = Annotated[Flag, Parameter(help="Replace that file if it exists.")]


def train(
    *sources: Annotated[Path, Parameter(name="SOURCE")],
    output: Output,
    overwrite: Overwrite = False,
    parallel: Flag = False,
    languages: str | None = None,
    start_from: tuple[Path, ...] = (),
    reading: ReadFlags | None = None,
    building: BuildFlags | None = None,
    settings: SpaceFlags | None = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Train a space on documents or translations, or update one, for `index --space`.

    Args:
        sources: Files or folders of documents.
        parallel: The sources are translations of each other: a table with a column per language,
            or a line-aligned file or a folder for each language.
        languages: With --parallel: the columns to use, or each source's language, such as en,fr.
        start_from: A saved space that is to learn from the sources too. Repeat it to merge spaces.
    """
    began = time.perf_counter()
    _check_space_file(output, overwrite)
    if not sources and len(start_from) < 2:
        raise InputError("Give files or folders to train on, or --start-from twice to merge.")
    with use_threads(threads):
        if parallel or languages:
            if others := [*keywords(reading, building), *["start_from"] * bool(start_from)]:
                raise InputError(f"--{others[0].replace('_', '-')} does not go with --parallel.")
            space = Space.train_parallel(
                sources, languages=languages, threads=threads, **keywords(settings)
            )
        else:
            earlier = [*map(Space.load, start_from)]
            options = keywords(reading, building, settings)
            space, notes = train_space(list(sources) or None, earlier, options)
            for note in notes:
                say(note)
    _save(space, output, began, common)


def import_(
    file: Path,
    /,
    *,
    output: Output,
    overwrite: Overwrite = False,
    settings: SpaceFlags | None = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Make a space from another tool's word vectors, or train one on its counts.

    Args:
        file: Vectors from word2vec, GloVe, fastText, Semantic Vectors or NumPy. Or counts: a
            Matrix Market file with NAME.terms.txt beside it, or a table of document, term, count.
    """
    began = time.perf_counter()
    _check_space_file(output, overwrite)
    _save(import_space(file, threads=threads, **keywords(settings)), output, began, common)


def _check_space_file(output: Path, overwrite: bool) -> None:
    """Before the work, which may be long."""
    check_output(output)
    if output.is_dir():
        raise InputError(f"{output} is a folder, and a space is one file. Choose another name.")
    refuse_existing([output], overwrite)


def _save(space: Space, output: Path, began: float, common: Common) -> None:
    space.save(output)
    terms, seconds = len(space.model.terms), round(time.perf_counter() - began, 2)
    if common.json:
        sizes = {"terms": terms, "dims": space.dims, "languages": space.languages}
        show_json([{"path": output, **sizes, "seconds": seconds}])
        return
    languages = f" in {', '.join(space.languages)}" * bool(space.languages)
    dims = plural(space.dims, "dimension")
    print(f"{output}: {plural(terms, 'term')}{languages}, {dims}, {seconds:.1f} s.")
