import csv
from pathlib import Path

import pytest

import eigentext as et

TOPICS = [
    "car automobile engine wheel road driver petrol",
    "shark fish fin ocean swim reef predator ruthless",
    "lawyer court judge trial client ruthless verdict",
    "plant leaf sunlight energy sugar food water",
    "bread oven flour baker dough yeast",
]


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[2] / "examples" / "class"


@pytest.fixture(scope="session")
def space():
    """Enough texts to be trusted. "car" and "automobile" never meet."""
    texts = []
    for words in map(str.split, TOPICS):
        for turn in range(24):
            left_out = {words[turn % 2], words[2 + turn % (len(words) - 2)]}
            texts.append(" ".join(word for word in words if word not in left_out))
    return et.Space.train(texts, dims=5, discount_repeats=False)


@pytest.fixture(scope="session")
def essays(examples):
    with (examples / "essays.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def class_space(essays):
    return et.Space.train([essay["text"] for essay in essays])


@pytest.fixture(scope="session")
def textbook(examples):
    return (examples / "textbook.md").read_text()
