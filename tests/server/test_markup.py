from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from eigentext.search.explanation import Highlight
from eigentext.server import drawing, markup


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(html)
        self.close()

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)


@given(st.text("<>&\"'/b; \né"), st.sets(st.integers(0, 30)), st.lists(st.integers(0, 40)))
def test_a_marked_and_cut_text_is_still_that_text(text, edges, cuts):
    edges = sorted(edge for edge in edges if edge <= len(text))
    marks = [Highlight(*span, 1, True) for span in zip(edges[::2], edges[1::2], strict=False)]
    page = Parsed("".join(piece for _, piece in markup.parts(text, 5, cuts, marks)))
    assert page.text == text
    assert page.tags <= {"mark"}


@given(st.lists(st.sampled_from(["word " * 9 + "end", "Title", "", "  indented", "\f"])))
def test_reflowing_moves_no_character(lines):
    text = "\n".join(lines)
    assert [c.strip() for c in markup.reflowed(text)] == [c.strip() for c in text]


def test_a_timeline_shows_gaps_and_a_week_runs_to_its_sunday():
    first, second, third = drawing.slots(["2024-01-01", "2024-01-08", "2024-01-22"])
    assert (first.x, second.x, third.x) == (0, 25, 75)
    assert (third.first, third.last) == ("2024-01-22", "2024-01-28")
