import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import eigentext as et
from eigentext.cli.main import run

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public evaluation data. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the evaluation data is not here")
    return folder


@pytest.fixture
def build(tmp_path):
    """Build a collection from dicts, or from strings, which get the ids "0", "1" and so on."""
    numbers = count()

    def build(items, **options):
        records = [
            {"id": str(i), "text": item} if isinstance(item, str) else item
            for i, item in enumerate(items)
        ]
        return et.Collection.build(tmp_path / f"{next(numbers)}.et", records, **options)

    return build


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run a command in an empty working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EIGENTEXT_COLLECTION", raising=False)

    def cli(*arguments):
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return cli
