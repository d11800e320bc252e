import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigentext.text.quotations import base_subject, is_reply, own_spans, own_text


@pytest.mark.parametrize(
    "rest",
    [
        "On 3 May 2024, the mate wrote:\n> Do we sail?\n>\n> Say so.",
        "On Fri, 3 May 2024 at 09:00, The Mate <mate@ship.example>\nwrote:\n\n> Do we sail?",
        "On 3 May 2024, the mate wrote:\nDo we sail?",
        "Am 03.05.2024 schrieb der Maat:\n> Segeln wir?",
        "In article <1@ship.example> the mate writes:\n|> Do we sail?",
        "-----Original Message-----\nFrom: the mate\n\nDo we sail?",
        "From: the mate\nSent: Friday\nTo: the cook\n\nDo we sail?",
        "---------- Forwarded message ---------\nDo we sail?",
        "-- \nThe cook, galley",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_quotations_and_signatures_are_not_a_message_s_own(rest, line_end):
    assert own_text(f"Yes, at noon.\n\n{rest}".replace("\n", line_end)) == "Yes, at noon."


def test_answers_between_quotations_are_kept():
    assert own_text("> When?\nAt noon.\n\n> Where?\n  Pier two.") == "At noon.\n\nPier two."


def test_ordinary_text_is_whole():
    text = "From: here to there is far.\nThe mate wrote:\nthat 3 > 2."
    assert own_text(text) == text


@pytest.mark.parametrize(
    "prefix", ["Re: ", "RE:RE: ", "AW: Fwd: ", "[crew] Re[2]: ", "Re: [crew] "]
)
def test_a_reply_s_subject_is_that_of_its_conversation(prefix):
    assert is_reply(f"{prefix}Night shift")
    assert base_subject(f"{prefix}Night shift") == "Night shift"
    assert not is_reply("Report: night shift")


@given(st.lists(st.sampled_from(["> a", "b", "", " ", "-- ", "c wrote:", "On 1 c wrote:"])))
def test_own_spans_are_in_order_and_hold_no_marked_line(lines):
    text = "\n".join(lines)
    bounds = [bound for span in own_spans(text) for bound in span]
    assert bounds == sorted(bounds)
    assert ">" not in own_text(text)
