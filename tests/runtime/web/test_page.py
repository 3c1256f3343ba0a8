"""The carer's view in Chromium."""

import contextlib
import threading

from playwright.sync_api import expect

from lipread.drawn import Speaker
from lipread.outputs.commands import Command
from tests.runtime.clips import clip_of
from tests.runtime.profiles.takes import WORDS, said
from tests.runtime.web.browsing import button, press, start_lesson

MARKUP = "<img src=x onerror=alert(1)>"
HEBREW = "מים בבקשה!"


@contextlib.contextmanager
def playing(bed):
    loop = bed.served.reader.loop
    thread = threading.Thread(target=loop.run)
    thread.start()
    try:
        yield
    finally:
        loop.stop()
        thread.join()


def test_teach_from_a_video_then_read_correct_and_forget(bedside, face_video):
    bed = bedside(source=face_video, camera=False)
    page = bed.open()
    expect(page.locator("#vocabulary")).to_contain_text("zero, one")
    start_lesson(page, "eins", MARKUP, takes=2)
    expect(page.locator("#prompt")).to_have_text("eins")
    with playing(bed):
        expect(page.locator("#picture")).to_be_visible()
        expect(page.locator("#prompt")).to_have_text("4 takes saved")
    expect(page.locator("#words strong")).to_have_text(["eins", MARKUP])
    expect(page.get_by_label("My words")).to_be_checked()
    expect(page.get_by_label("Words or phrases")).to_have_value("")
    expect(page.locator("#latest")).to_be_in_viewport()

    bed.served.say("seven")
    press(page, "That was wrong…")
    page.route("**/api/correct", lambda route: route.abort(), times=1)
    page.get_by_label("Another word").fill(HEBREW)
    page.keyboard.press("Enter")
    expect(page.locator("#naming .error")).to_contain_text("does not answer")
    page.keyboard.press("Enter")
    expect(page.locator("#latest")).to_have_text(HEBREW)
    expect(page.locator("#naming")).to_be_hidden()

    press(page, f"Forget “{HEBREW}”")
    expect(page.locator("#asking-title bdi")).to_have_text(HEBREW)
    page.keyboard.press("Enter")  # The safe answer has the focus.
    expect(page.locator("#asking")).to_be_hidden()
    assert bed.served.takes() == {"eins": 2, MARKUP: 2, HEBREW: 1}
    press(page, "Forget “eins”")
    press(page, "Forget")
    expect(page.locator("#words strong")).to_have_text([MARKUP, HEBREW])
    expect(page.locator("#words-title")).to_be_focused()
    press(page, "Undo")
    expect(page.locator("#words strong")).to_have_text(["eins", MARKUP, HEBREW])

    bed.server.close()
    expect(page.locator("#status")).to_have_text("Not connected")
    expect(page.locator("#picture")).to_be_hidden()
    expect(page.locator("#detail")).to_be_empty()


def test_with_no_camera_it_reads_uploads_and_speaks_a_carers_language(bedside):
    bed = bedside(source="/dev/no-such-camera", wait=True, camera=False)
    page = bed.open()
    with playing(bed):
        expect(page.locator("#status")).to_have_text("No camera")
        assert "token" not in page.url
        page.reload()
        expect(page.locator("#no-picture")).to_contain_text("no-such-camera")

        page.locator("#file").set_input_files([clip_of("seven"), clip_of("seven", mouth=True)])
        expect(page.locator("#uploads strong")).to_be_visible()
        expect(page.locator("#uploads .bad")).to_contain_text("No face found")
        assert "--" not in page.inner_text("main")
        dropped = page.evaluate_handle(
            "n => { const d = new DataTransfer(); d.items.add(new File(['x'], n)); return d }",
            MARKUP,
        )
        page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
        expect(page.locator("#uploads")).to_contain_text(f"“{MARKUP}”: Not a video")

        press(page, "Start teaching")
        expect(page.locator("#alert")).to_contain_text("at least one word")
        press(page, "Dismiss")
        expect(page.locator("#alert")).to_be_hidden()


def test_the_list_recovers_from_failed_requests_and_keeps_the_focus(bedside):
    bed = bedside(profile="anna")
    page = bed.open()
    expect(page.locator("#status")).to_have_text("No words yet")
    page.route("**/api/words", lambda route: route.fulfill(status=500, body="<html>"), times=1)
    bed.served.learn("water", takes=1)
    expect(page.locator("#vocabulary")).to_contain_text("out of date")
    button(page, "Edit “water”").focus()
    bed.served.learn("water", "seven", takes=2)
    expect(page.locator("#words li").first).to_contain_text("of 2")
    expect(button(page, "Edit “water”")).to_be_focused()


def test_a_word_gets_its_meaning_and_its_odd_take_is_moved(bedside):
    bed = bedside(profile="anna")
    bed.served.learn(*WORDS)
    bed.served.reader.words.keep("water", said("seven", 7))
    page = bed.open()
    expect(page.locator("#words")).to_contain_text("1 odd take")
    press(page, "Edit “water”")
    expect(page.locator("#films .odd")).to_contain_text("Looks like “seven”")
    film = page.locator("#films .odd img")
    film.scroll_into_view_if_needed()
    expect(film).to_have_js_property("naturalHeight", 64)
    expect(film).not_to_have_css(
        "object-position", film.evaluate("e => getComputedStyle(e).objectPosition")
    )
    press(page, "Move take 4")
    press(page, "seven")
    expect(page.locator("#films li")).to_have_count(3)
    press(page, "Delete take 1")
    press(page, "Delete")
    expect(page.locator("#films li")).to_have_count(2)

    page.get_by_label("Name", exact=True).fill("drink")
    page.get_by_label("Sentence to speak").fill("Water, please")
    page.get_by_label("Role").select_option("yes")
    page.get_by_label("Sound an alarm").check()
    press(page, "Save")
    expect(page.locator("#words")).to_contain_text("drink")
    meaning = bed.profile.meanings["drink"]
    assert (meaning.say, meaning.role, meaning.alarm) == ("Water, please", "yes", True)
    assert bed.served.takes() == {"drink": 2, "help me": 3, "seven": 4}


def test_a_failed_command_is_shown_on_every_page_until_it_is_seen(bedside, tmp_path):
    bed = bedside(run=Command.parse("false", tmp_path))
    pages = [bed.open(), bed.open("talk")]
    bed.hear("one")
    for page in pages:
        expect(page.locator("#failures")).to_contain_text("“one” was not carried out")
    press(pages[0], "Seen")
    expect(pages[1].locator("#failures")).to_be_empty()


def test_a_lesson_with_two_people_in_view_asks_whose_it_is(bedside, tmp_path):
    left, right = (Speaker(seed, centre=x + 0.5j, size=0.33) for seed, x in enumerate([0.27, 0.73]))
    other = right.say(*["good morning"] * 4, rest_s=0.3)
    video = left.say(*["water"] * 4).write(tmp_path / "two.mp4", 15, (400, 300), others=[other])
    bed = bedside(source=video, camera=False)
    page = bed.open()
    start_lesson(page, "water", takes=9)
    with playing(bed):
        expect(page.locator("#advice")).to_contain_text("Several people")
        assert bed.served.takes() == {}
        box = page.locator("#picture").bounding_box()
        page.locator("#picture").click(position={"x": 0.27 * box["width"], "y": box["height"] / 2})
        expect(page.locator("#advice")).not_to_contain_text("Several people")
        (followed,) = (face for face in bed.served.get("state")["faces"] if face["followed"])
        assert followed["box"][0] < 0.27
        expect(button(page, f"Following face {followed['id']}")).to_be_visible()
