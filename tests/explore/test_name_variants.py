import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.explore.name_forms import likeness
from eigentext.explore.variants import aliases, forget_alias

VARIANTS = [
    ("Robert Oppenheimer", "Robert Oppenheimet", "spelling"),
    ("Stephen Philips", "Stephen Fillips", "sound"),
    ("Muammar Gaddafi", "Muammar Qadhafi", "transliteration"),
    ("Mikhail Gorbachev", "Михаил Горбачёв", "transliteration"),
    ("Daniel Morley", "דניאל מורלי", "transliteration"),
    ("Carlos Bellini", "كارلوس بيليني", "transliteration"),
    ("Marco Hampton", "马尔科·汉普顿", "transliteration"),
    ("Oscar Stinton", "オスカー・スティントン", "transliteration"),
    ("Aurelio Helmont", "아우렐리오 헬몬트", "transliteration"),
    ("Margaret Thatcher", "Peggy Thatcher", "nickname"),
    ("Reginald Pole", "Reggie Pole", "nickname"),
    ("Winston Churchill", "W. Churchill", "initials"),
    ("Yasuhiro Nakasone", "Nakasone Yasuhiro", "order"),
    ("Thomas Edison", "Edison, Thomas", "order"),
    ("Ludwig Beethoven", "Ludwig van Beethoven", "titles and particles"),
    ("Deng Xiaoping", "Deng Xiao Ping", "spacing"),
    ("Charles Dickens", "Charles Dickcns", "OCR"),
]


@pytest.fixture(scope="module", params=[True, False], ids=["entities", "plain"])
def planted(request, tmp_path_factory):
    texts = [
        f"The report on topic{number} was signed by {name} before the meeting{number}."
        for number, pair in enumerate(VARIANTS)
        for name in pair[:2]
    ]
    source = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    path = tmp_path_factory.mktemp("variants") / "c.et"
    return et.Collection.build(path, source, entities=request.param)


@pytest.mark.parametrize(("name", "variant", "method"), VARIANTS)
def test_each_method_finds_its_variant_first(planted, name, variant, method):
    best = et.name_variants(planted, name)[0]
    assert best.name == variant
    assert method in best.methods
    assert variant in best.evidence[0].snippet


def test_the_space_decides_between_equally_close_spellings(build):
    texts = ["the violin sonata of Anton Marek", "the violin sonata of Anton Marec"]
    texts += ["the tractor harvest of Anton Marel", "tractor harvest", "violin sonata"]
    scores = {v.name: v.score for v in et.name_variants(build(texts, dims=2), "Anton Marek")}
    assert scores["Anton Marec"] > 0.5 > scores["Anton Marel"]


def test_names_are_found_without_capitals_and_when_the_asked_spelling_is_absent(build):
    docs = build(["talks with muammar qaddafi in tripoli", "the price of oil"])
    best = et.name_variants(docs, "Muammar Gaddafi")[0]
    assert (best.name, best.similarity) == ("muammar qaddafi", None)


def test_search_uses_aliases_until_they_are_forgotten(build, records):
    docs = build(records, entities=True, dims=6)

    def found():
        return {hit.id for hit in docs.search("pyotr tchaikovsky", mode="keyword")}

    assert "n11" not in found()
    et.confirm_aliases(docs, "Pyotr Tchaikovsky", ["Пётр Чайковский"])
    et.confirm_aliases(docs, "Peter Tschaikowsky", "пётр чайковский")
    docs.rebuild()
    assert {"n8", "n10", "n11"} <= found()
    assert len(aliases(docs)) == 1
    best = et.name_variants(docs, "Pyotr Tchaikovsky")[0]
    assert (best.confirmed, best.score) == (True, 1)
    forget_alias(docs, "Пётр Чайковский")
    assert found() & {"n10", "n11"} == {"n10"}


def test_the_command_confirms_lists_and_forgets(build, records, cli):
    place = ["-c", build(records).path, "--json"]
    cli("variants", "Ada Lovelace", "--confirm", "Ada Byron", *place)
    assert cli("variants", *place).records == [{"aliases": ["Ada Lovelace", "Ada Byron"]}]
    cli("variants", "Ada Byron", "--forget", *place)
    assert cli("variants", *place).records == []
    assert "no letters" in cli("variants", "123", *place).err


NAMES = st.text("abdelrv AKM.,-'·éЖжוبあ漢한", max_size=20)


@given(NAMES, NAMES)
def test_likeness_is_a_share(one, other):
    assert 0 <= likeness(one, other).score <= 1


@given(NAMES)
def test_any_name_is_answered_or_refused(notes, name):
    try:
        scores = [variant.score for variant in et.name_variants(notes, name)]
    except et.EigentextError as error:
        assert "not a name" in str(error)  # noqa: PT017
    else:
        assert scores == sorted(scores, reverse=True)


def test_the_table_leaves_out_remote_candidates(build, cli):
    docs = build(["Anton Marek sailed the ship.", "The soup was made by Howard Marek."])
    scores = {variant.name: variant.score for variant in et.name_variants(docs, "Anton Marek")}
    assert scores["Howard Marek"] < 0.0005
    result = cli("variants", "Anton Marek", "-c", docs.path)
    assert "Howard" not in result.out
    assert "remote candidate" in result.err
