"""Each page, driven in Chromium."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from workbench import MARKUP, TOKEN, story

from eigentext.server.pages import PAGES

CLASS = Path(__file__).parents[2] / "examples" / "class"
NAMES = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, (shutil.which(name) for name in NAMES if name)), None)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LIGHT = ["--disable-gpu", "--disable-site-isolation-trials", "--disable-features=RenderDocument"]
pytestmark = pytest.mark.skipif(
    not BROWSER, reason="the workbench's pages need Chromium, on PATH or named by $CHROMIUM"
)
expect.set_options(timeout=90_000)  # a first run compiles


@pytest.fixture(scope="module")
def tab(server):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=OFFLINE + LIGHT)
        tab = browser.new_page(base_url=server[1], reduced_motion="reduce")
        tab.set_default_timeout(90_000)
        tab.on("dialog", lambda dialog: dialog.accept())
        yield tab
        browser.close()


@pytest.fixture
def blank(tab, empty, server):
    """A signed-in tab. A script's error, a fault or a request to another site fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Content Security" in line.text and faults.append(line.text),
        "response": lambda reply: reply.status >= 500 and faults.append(reply.url),
        "request": lambda sent: sent.url.startswith(server[1]) or faults.append(sent.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.request.get(f"/?token={TOKEN}", max_redirects=0)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.goto("about:blank")
    assert not faults


@pytest.fixture
def page(api, blank):
    return blank


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def shows(page, text, within="main"):
    expect(page.locator(within).first).to_contain_text(text)


def key(page, name):
    with page.expect_navigation():
        page.keyboard.press(name)


def test_signing_in_returns_to_the_page_that_was_asked_for(page):
    page.context.clear_cookies()
    page.goto("/search?q=barley")
    page.get_by_label("Token").fill(TOKEN)
    press(page, "Sign in")
    shows(page, "Farming report", ".hit")


def test_dropped_files_become_a_collection_that_can_be_rebuilt(blank):
    blank.goto("/explore/map")
    follow(blank, "Add documents")
    blank.locator("form[data-ready]").wait_for()
    blank.evaluate(
        """(files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        [["a.txt", story("harbour", 1)], ["b.txt", story("farming", 1)], ["c.zip", "PK\x03\x04"]],
    )
    shows(blank, "Added 2 documents")
    shows(blank, "c.zip", "#skipped")
    blank.goto("/explore/entities")
    press(blank, "Find entities")
    shows(blank, "Rebuilt")
    expect(blank.get_by_label("Find people")).to_be_checked()


def test_a_failed_build_says_why(blank):
    blank.goto("/")
    blank.locator("form[data-ready]").wait_for()
    blank.locator("[type=file]").first.set_input_files(file("c.zip", "PK\x03\x04"))
    shows(blank, "No documents were found", "[role=alert]")


def test_each_step_of_a_search_has_an_address(page):
    page.goto("/search")
    page.get_by_role("searchbox").fill("tankre cargo")
    key(page, "Enter")
    follow(page, "tanker cargo")
    expect(page.locator(".hit mark.near").first).to_be_visible()
    shows(page, "Tidewater", ".related")
    page.locator(".facets").get_by_role("link", name="harbour desk").click()
    follow(page, "Side by side")
    shows(page, "By keyword")
    shows(page, "author: harbour desk")
    page.go_back()
    page.go_back()
    expect(page).to_have_url(re.compile(r"/search\?q=tanker\+cargo$"))
    page.locator(".hit input").first.check()
    press(page, "More like these")
    shows(page, "Like: Harbour report")
    follow(page, "New to me")
    shows(page, "% new", ".hit")
    with page.expect_download() as download:
        follow(page, "Export")
    assert "harbour-" in download.value.path().read_text()


def test_a_query_that_cannot_be_parsed_can_be_taken_as_plain_text(page):
    page.goto("/search?q=(barley AND")
    follow(page, "Search for it as plain text")
    shows(page, "Farming report", ".hit")


def test_mail_folds_by_conversation_and_a_message_leads_to_the_rest(page, api):
    def mail(number, sender, **more):
        headers = {"message_id": f"<{number}@x>", "date": f"2024-03-0{number}", "sender": sender}
        return {"id": f"m{number}", "text": f"The walrus ate {number} fish.", **headers, **more}

    attachment = {"id": "m1/chart.txt", "text": "Tides.", "parent": "m1", "path": "m1/chart.txt"}
    messages = [mail(2, "mate@x.example", in_reply_to="<1@x>"), mail(1, MARKUP), attachment]
    api.post("/api/documents", json={"documents": [*messages, mail(3, "cook@x.example")]})
    page.goto("/search?q=walrus&mode=keyword")
    expect(page.locator(".hit")).to_have_count(3)
    follow(page, "One per conversation")
    expect(page.locator(".hit")).to_have_count(2)
    shows(page, "1 more in this conversation")
    page.goto("/document?id=m2")
    shows(page, "From mate@x.example", ".envelope")
    expect(page.locator(".conversation small")).to_have_text(
        ["1 Mar 2024", "attached", "2 Mar 2024"]
    )
    page.locator(".conversation a").nth(1).click()
    shows(page, "Tides.", ".prose")
    assert api.get("/api/conversation", params={"id": "long"}).json()["items"] == []


def test_duplicates_fold_and_stay_folded_in_the_next_search(page):
    page.goto("/search?q=barley&mode=keyword")
    expect(page.get_by_role("link", name="One per conversation")).to_have_count(0)
    follow(page, "No duplicates")
    page.get_by_role("searchbox").fill("item0 Marsh")
    key(page, "Enter")
    shows(page, "duplicate", ".hit .badge")


def test_the_entities_page_opens_with_the_most_mentioned(page):
    page.goto("/explore/entities?kind=person")
    expect(page.locator(".chip").first).to_contain_text("Ada Marsh")
    page.locator(".chip").first.click()
    expect(page.locator(".node", has_text="Tidewater")).to_be_visible()


def test_a_period_of_one_document_is_pale_and_is_no_topic_s_peak(page, api):
    stray = {"text": story("harbour", 7, 40), "date": "2024-09-01"}
    api.post("/api/documents", json={"documents": [stray]})
    page.goto("/explore/topics?period=month")
    expect(page.locator(".bars:not(.plain)").first.locator(".few")).to_have_count(1)
    expect(page.get_by_role("img", name="Highest in 2024-09")).to_have_count(0)


def test_what_was_skipped_names_the_option_as_the_form_does(page):
    page.goto("/collection")
    page.locator("form[data-ready]").first.wait_for()
    picture = {"name": "scan.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n\0\0"}
    page.locator("[type=file]").first.set_input_files([picture, file("a.txt", "A ship.")])
    shows(page, "“Text recognition”", "#skipped")
    expect(page.get_by_label("Text recognition")).to_have_count(1)


def test_a_sense_narrows_the_search(page, api):
    texts = [
        f"{story(t, n)} The bank said so." for t in ("harbour", "finance") for n in range(30, 55)
    ]
    api.post("/api/documents", json={"documents": [{"text": text} for text in texts]})
    page.goto("/search?q=bank&mode=keyword")
    shows(page, "50 matching")
    page.locator(".choice").nth(1).click()
    shows(page, "25 matching")


def test_a_document_has_its_summary_topics_and_related_words(page):
    page.goto("/document?id=long&q=barley")
    page.locator(".prose[data-ready] mark.exact").first.click()
    shows(page, "tractor", "#word")
    page.keyboard.press("Escape")
    shows(page, "Topics", "aside")
    page.locator(".extract").first.click()
    expect(page.locator(".best")).to_have_text(page.locator(".extract").first.inner_text())
    page.goto("/document?id=copy")
    shows(page, "Duplicates", "aside")
    press(page, "Remove")
    shows(page, "removed", "#toast")
    page.goto("/alerts/history")
    shows(page, "Annual review")
    press(page, "Forget all")
    shows(page, "No history")


def test_the_map_lights_up_hits_and_keeps_its_zoom(page):
    page.goto("/explore/map?q=zebra")
    canvas = page.locator(".map[data-ready] canvas")
    canvas.press("+")
    expect(page).to_have_url(re.compile("#1.600/"))
    press(page, "Show all")
    box = canvas.bounding_box()
    lit = page.wait_for_function(
        """() => {
            const canvas = document.querySelector("canvas"), { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const at = new Uint32Array(data.buffer).indexOf(0xff33c2ff); // the hits' colour
            return location.hash.startsWith("#1.0") && at > 0 && [at % width, at / width];
        }"""
    ).json_value()
    page.mouse.click(box["x"] + lit[0], box["y"] + lit[1])
    expect(page).to_have_url(re.compile(r"/document\?id=.*q=zebra"))


def test_clusters_topics_and_entities(page):
    page.goto("/explore/clusters?n_clusters=3")
    page.locator(".tree a").nth(1).click()
    shows(page, "most typical first")
    press(page, "Use as a filter")
    shows(page, "Saved the clusters")
    follow(page, "Topics over time")
    page.locator(".bars a[href]").first.click()
    shows(page, "15 Jan 2024", ".hit")
    shows(page, "cluster", ".facets")
    page.goto("/explore/entities?q=Ada Marsh")
    page.locator(".node", has_text="Tidewater").locator("circle").click()
    shows(page, "of Tidewater Shipping Corp", ".quote")
    press(page, "Confirm")
    shows(page, "Confirmed")


def test_a_review_from_the_keyboard(page):
    page.goto("/review")
    page.get_by_label("Name").fill("ships")
    page.get_by_label("What is relevant?").fill("tanker crew")
    with page.expect_navigation():
        press(page, "Start")
    key(page, "r")
    second = page.locator(".deciding [name=id]").input_value()
    key(page, "n")
    expect(page.locator(".figures dd")).to_have_text(["1", "2", "62"])
    key(page, "u")
    expect(page.locator(".deciding [name=id]")).to_have_value(second)
    key(page, "s")
    expect(page.locator(".deciding [name=id]")).not_to_have_value(second)
    expect(page.locator(".figures dd")).to_have_text(["1", "1", "63"])


def test_categorising_before_tagging_says_what_to_do_first(page):
    page.goto("/review/categories")
    press(page, "Categorise")
    shows(page, "Tag a few of each category first", "[role=alert]")


def test_categories_from_the_keyboard(page, api):
    api.post("/api/tags", json={"id": ["harbour-1", "harbour-2"], "tag": "sea"})
    page.goto("/review/categories?q=wheat")
    page.keyboard.type("cland")
    key(page, "Enter")
    expect(page.locator(".deciding .primary")).to_contain_text("land")
    key(page, "1")
    key(page, "u")
    key(page, "2")
    expect(page.locator("aside .chip")).to_have_text(["sea 2", "land 2"])
    press(page, "Categorise")
    follow(page, "land")
    page.goto(f"{page.url}&where=author=farming desk")
    shows(page, "20 matching")


def test_a_search_saved_as_an_alert_fills_the_inbox(page, api):
    page.goto("/search?q=wheat barley NOT loan")
    press(page, "Alert me")
    press(page, "Save alert")
    shows(page, "Saved", "#toast")
    page.goto("/alerts/profiles")
    follow(page, "Edit")
    expect(page.get_by_label("What it is about")).to_have_value("wheat barley")
    api.post("/api/documents", json={"documents": [{"title": "Fresh", "text": "wheat barley"}]})
    follow(page, "Inbox")
    shows(page, "Fresh", ".hit")
    press(page, "Relevant")
    expect(page.locator(".hit .on")).to_have_text("Relevant")
    press(page, "Make a feed address")
    expect(page.get_by_label("Feed address")).to_have_value(re.compile("/api/alerts/feed.key="))
    press(page, "Dismiss these")
    shows(page, "No alerts")


def test_experts_technologies_and_reviewers(page):
    page.goto("/match/experts?q=credit")
    shows(page, "finance desk", ".topic")
    page.goto("/match/technology?q=a tractor for wet soil")
    shows(page, "Greenacre Farms", ".columns .card")
    follow(page, "Reviewers")
    papers = f"id,abstract\nP1,{story('harbour', 1)}\nP2,{story('farming', 1)}"
    people = f"name,text\nFarmer,{story('farming', 2)}\nSailor,{story('harbour', 2)}"
    page.locator("[name=papers]").set_input_files(file("papers.csv", papers))
    page.locator("[name=reviewers]").set_input_files(file("people.csv", people))
    press(page, "Assign reviewers")
    shows(page, "Assigning reviewers failed")
    page.get_by_label("Reviews per paper").fill("1")
    press(page, "Assign reviewers")
    expect(page.locator("tbody tr")).to_contain_text([re.compile(r"P1\s+Sailor"), "Farmer"])
    page.go_back()
    shows(page, "Assigning reviewers failed")


def test_assessing_needs_no_collection(blank):
    blank.goto("/assess/essays")
    blank.locator("[name=essays]").set_input_files(CLASS / "essays.csv")
    press(blank, "Which should I mark first?")
    shows(blank, "Mark these first")
    press(blank, "Grade the rest")
    shows(blank, "model", ".sheet")
    follow(blank, "Answers")
    for name in ("answers", "rubric"):
        blank.locator(f"[name={name}]").set_input_files(CLASS / f"{name}.csv")
    press(blank, "Check answers")
    shows(blank, "Verdict", ".sheet")
    follow(blank, "Summary")
    blank.get_by_label("The text").fill((CLASS / "textbook.md").read_text())
    blank.get_by_label("The summary").fill("Plants make food from light. My uncle drives a lorry.")
    press(blank, "Give feedback")
    shows(blank, "irrelevant", "#outcome")


def test_comparing_two_texts(page):
    page.goto("/assess/compare")
    for label, text in (("Text A", "wheat harvest"), ("Text B", "harvest wheat")):
        page.get_by_label(label).fill(text)
    press(page, "Compare")
    shows(page, "1.00", "#outcome")


def test_every_page_fits_a_phone_and_shows_markup_as_text(page, api):
    api.post("/api/history", json={"id": MARKUP})
    api.post("/api/profiles", json={"name": MARKUP, "words": MARKUP})
    page.set_viewport_size({"width": 360, "height": 700})
    for path in PAGES:
        assert page.goto(f"{path}?q=zebra {MARKUP}&id={MARKUP}").status == 200, path
        page.wait_for_function("() => !document.querySelector('.waiting, [data-progress]')")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.locator("main img, main script").count() == 0, path
