import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigentext.matching.conflicts import find_conflicts
from eigentext.matching.parties import read_papers, read_reviewers


def reason(paper, reviewer):
    papers = read_papers([{"id": "p", **paper}], need_texts=False)
    reviewers = read_reviewers([{"id": "r", **reviewer}], need_texts=False)
    kinds = ["author", "coauthor", "domain", "affiliation"]
    return find_conflicts(papers, reviewers, kinds).get((0, 0), "").partition(":")[0]


@pytest.mark.parametrize(
    ("authors", "name"),
    [
        ("Ann Lee, Jürgen Müller and Bo Ek", "Juergen Mueller"),
        ("Muller, J.; Lee, A.", "Prof. Jürgen Müller"),
        ("Lee, A., Smith, J. R., & Ek, B.", "John Smith"),
        ("Lee A, Smith JR, Ek B", "John Smith"),
        ("ZHANG Wei", "Wei Zhang"),
        ("Xiao-Ming Li", "Li, Xiaoming"),
        ("García López, María José", "Maria Garcia"),
        ("Jan van der Berg (TU Delft)", "Berg, Jan"),
        ("Chris O'Neil <c@x.org>, Ann Lee <a@y.org>", "Christopher ONeil"),
        ("Иван Петров", "Ivan Petrov"),
        ("Łukasz Kowalski", "~Lukasz_Kowalski1"),
        ([{"first": "Ann", "last": "Lee"}], "ann lee"),
    ],
)
def test_an_author_is_known_however_spelled(authors, name):
    assert reason({"authors": authors}, {"name": name}) == "author"


@pytest.mark.parametrize(
    ("authors", "name"),
    [
        ("Amy Lee", "Ann Lee"),
        ("Ann Ray, Bob Lee, Cy Fox", "Ann Lee"),
        ("Ann Ray, Bob Lee", "Ann Lee"),
        ("Wei Zhang", "Wei Wang"),
        ("Li Xu", "Li Xue"),
        ("B. Smith", "John Smith"),
        ("", ""),
    ],
)
def test_other_people_are_not_authors(authors, name):
    assert not reason({"authors": authors}, {"name": name})


def test_coauthors_of_a_reviewers_texts_conflict():
    assert (
        reason({"authors": "Ann Lee"}, {"name": "Bo Ek", "authors": "B. Ek; A. Lee"}) == "coauthor"
    )


@pytest.mark.parametrize(
    ("author", "reviewer", "expected"),
    [
        ("a@cs.mit.edu", "b@MIT.edu", "domain"),
        ("a@cs.ox.ac.uk; z@x.org", "b@stats.ox.ac.uk", "domain"),
        ("a@ox.ac.uk", "b@cam.ac.uk", ""),
        ("a@gmail.com", "b@gmail.com", ""),
        ("a@gmail.com", "A@gmail.com", "author"),
    ],
)
def test_mail_domains(author, reviewer, expected):
    assert reason({"Author emails": author}, {"E-mail": reviewer}) == expected


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("MIT", "Massachusetts Institute of Technology, Cambridge", True),
        ("M.I.T.", "MIT CSAIL", True),
        ("Dept. of Physics, Univ. of Oxford, UK", "Oxford University", True),
        ("Universität Zürich", "University of Zurich", True),
        ("UC Berkeley", "University of California, Berkeley", True),
        ("UCLA", "University of California, Los Angeles", True),
        ("Carnegie Melon University", "Carnegie-Mellon", True),
        ("Stanfrod University", "Stanford", True),
        ("Google Research; ETH", "Google Inc.", True),
        ("London School of Economics", "London School of Economics, UK", True),
        ("University of California, Berkeley", "University of California, San Diego", False),
        ("University of Michigan", "Michigan State University", False),
        ("Northeastern University", "Northwestern University", False),
        ("Boston University", "Boston College", False),
        ("Department of Physics, Yale", "Department of Physics, Harvard", False),
        ("Acme, London", "Bolt, London", False),
        ("Independent researcher", "Independent Researcher", False),
        ("N/A", "n/a", False),
    ],
)
def test_affiliations(one, other, same):
    for first, second in ((one, other), (other, one)):
        assert bool(reason({"affiliations": first}, {"affiliation": second})) == same


@given(st.text("Aab é,.;()@<& -1", max_size=30))
def test_any_cell_can_be_read(text):
    cells = {"affiliation": text, "email": text}
    assert reason({"authors": text, **cells}, {"name": text, **cells}) in (
        "",
        "author",
        "affiliation",
        "domain",
    )
