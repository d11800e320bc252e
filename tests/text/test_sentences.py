from hypothesis import given
from hypothesis import strategies as st

from eigentext.text.sentences import sentence_spans, sentences


def test_abbreviations_and_wrapped_lines_do_not_end_a_sentence():
    assert sentences("Dr. Lée came\nhome. She sat.") == ["Dr. Lée came\nhome.", "She sat."]


def test_blank_lines_and_page_breaks_end_a_sentence():
    assert sentences("Title\r\n \r\nBody text\fNext page") == ["Title", "Body text", "Next page"]


def test_other_scripts_are_split():
    assert sentences("東京です。大阪です。", "ja") == ["東京です。", "大阪です。"]


@given(st.lists(st.sampled_from([*'aB é😀.!?"(\n\r\f。\ud800', "Dr. ", "word"])).map("".join))
def test_spans_are_in_order_and_hold_all_but_space(text):
    spans = sentence_spans(text)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(
        text.split()
    )
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
