"""Lessons in Chromium: a take is saved only under a prompt that is in view."""

import pytest
from playwright.sync_api import expect

from tests.runtime.profiles.takes import WORDS
from tests.runtime.web.browsing import button, press, start_lesson

HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def answer(bed, page, take=0):
    bed.await_prompt(page)
    done = bed.served.reader.conversation.lesson.done
    bed.say(page.inner_text("#prompt"), take)
    expect(page.locator("#progress")).to_have_js_property("value", done + 1)


@pytest.mark.parametrize("way", ["closed", "hidden", "cut off"])
def test_a_phrase_is_read_and_not_saved_once_the_page_has_gone(bedside, way):
    bed = bedside(profile="anna")
    bed.served.learn(*WORDS)
    page, other = bed.open(), bed.open()
    start_lesson(page, "lights off")
    bed.await_prompt(page)
    expect(other.locator("#instruction")).to_have_text("The prompts are on another page.")
    if way == "closed":
        page.close()
    elif way == "hidden":
        page.evaluate(HIDE)
    else:
        page.context.set_offline(True)
        expect(page.locator("#prompt")).to_have_text("Wait")
    other.wait_for_timeout(300)
    bed.say("water", 5)
    expect(other.locator("#latest")).to_have_text("water")
    expect(other.locator("#prompt")).to_have_text("On hold")
    assert "lights off" not in bed.served.takes()

    press(other, "Continue")
    expect(other.locator("#prompt")).to_have_text("lights off")
    answer(bed, other)
    assert bed.served.takes()["lights off"] == 1


def test_a_double_tap_is_one_action_which_can_be_undone(bedside):
    bed = bedside(profile="anna")
    page = bed.open()
    start_lesson(page, "water", "seven", takes=3)
    for _ in range(2):
        answer(bed, page)
    expect(page.locator("#manner")).to_contain_text("nearer")
    for name, after, undo in (("Redo last", "2 of 6", "redo"), ("Skip", "3 of 5", "skip")):
        box = button(page, name).bounding_box()
        for _ in range(2):
            page.mouse.click(box["x"] + 9, box["y"] + 9)
            page.wait_for_timeout(250)  # Long enough for the page to have caught up.
        expect(page.locator("#count")).to_have_text(f"Take {after}")
        press(page, f"Undo the {undo}")
        expect(page.locator("#count")).to_have_text("Take 3 of 6")
    press(page, "Stop")
    expect(page.locator("#prompt")).to_have_text("2 takes saved")
    expect(page.get_by_label("Words or phrases")).to_have_value("water\nseven")

    press(page, "Forget “water”")
    agree = page.locator("#agree").bounding_box()
    page.keyboard.press("Escape")
    # The worst case: the dialog's red button opens exactly under the finger.
    button(page, "Forget “water”").evaluate(
        "(e, b) => Object.assign(e.style, {position: 'fixed', left: `${b.x}px`, top: `${b.y}px`})",
        agree,
    )
    page.mouse.dblclick(agree["x"] + 9, agree["y"] + 9, delay=50)
    expect(page.locator("#asking")).to_be_visible()
    assert bed.served.takes() == {"water": 1, "seven": 1}


def test_an_odd_take_a_pause_and_another_lesson_all_ask_first(bedside):
    bed = bedside(profile="anna")
    bed.served.learn(*WORDS)
    page = bed.open()
    start_lesson(page, "seven", takes=2)
    bed.await_prompt(page)
    bed.say("water", 5)
    expect(page.locator("#advice")).to_contain_text("That looked like “water”")
    assert bed.served.takes()["seven"] == 3
    press(page, "Keep it anyway")
    expect(page.locator("#count")).to_have_text("Take 2 of 2")

    press(page, "Pause")
    expect(button(page, "Continue")).to_be_disabled()
    press(page, "Resume")
    expect(page.locator("#words li").last).to_contain_text("of 4")
    press(page, "More takes of “water”")
    press(page, "End it")
    expect(page.locator("#prompt")).to_have_text("water")
    expect(page.locator("#prompt")).to_be_in_viewport()

    bed.served.reader.conversation.__init__(bed.served.reader.actions, tuple)  # As on a restart.
    expect(page.locator("#instruction")).to_contain_text("restarted")


def test_a_first_visit_leads_from_the_camera_to_talking(bedside):
    bed = bedside(profile="anna")
    page = bed.open(view=None)
    expect(page.locator("#welcome-title")).to_contain_text("aim the camera")
    expect(page.locator("#picture")).to_be_in_viewport()
    press(page, "Next")
    for box in page.locator("#starter-list [type=checkbox]").all()[1:]:
        box.uncheck()
    page.get_by_label("Words for “yes please”").fill("water")
    press(page, "Teach these")
    expect(page.locator("#prompt")).to_have_text("water")
    for take in range(2):
        answer(bed, page, take)
    press(page, "Stop")
    press(page, "Start the trial")
    expect(page.locator("#count")).to_have_text("Take 1 of 1")
    answer(bed, page, 5)
    expect(page.locator("#prompt")).to_have_text("1 of 1 read right")
    assert bed.served.takes() == {"water": 2}
    press(page, "Keep these takes")
    expect(page.locator("#advice")).to_have_text("1 take kept.")
    press(page, "Start talking")
    expect(page.locator("#tiles button")).to_have_text(["water"])
    expect(page.locator("#lesson")).to_be_hidden()
    assert bed.profile.meanings["water"].role == "yes"
