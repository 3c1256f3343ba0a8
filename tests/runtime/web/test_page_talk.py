"""The user's view in Chromium, and how both views hold at any size."""

import re
import wave

import pytest
from playwright.sync_api import expect

from tests.runtime.conversation.person import unknown
from tests.runtime.conversation.support import program
from tests.runtime.profiles.takes import said
from tests.runtime.web.browsing import button, press, start_lesson

SIZES = [(320, 568), (844, 390), (768, 1024), (1280, 800)]
FLAWS = """() => {
  const flaws = [], root = document.querySelector("dialog[open]") ?? document.body;
  for (const box of [document.documentElement, root]) {
    if (box.scrollWidth > box.clientWidth) flaws.push("it scrolls sideways");
  }
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) flaws.push(`${word[0]} is broken`);
    }
  }
  for (const button of root.querySelectorAll("button")) {
    const { width, height } = button.getBoundingClientRect();
    if (width && Math.min(width, height) < 44) flaws.push(`${button.textContent} is small`);
  }
  return flaws;
}"""


@pytest.fixture
def bed(bedside):
    bed = bedside(profile="anna")
    bed.served.learn("water", "yes", "no", "help", "sleep", "wake", takes=1)
    for role in ("yes", "no", "sleep", "wake"):
        bed.profile.meanings.set(role, role=role)
    bed.profile.meanings.set("water", say="Refreshments, please")
    bed.profile.meanings.set("help", alarm=True)
    return bed


def test_phrases_questions_tiles_and_sleep(bed):
    page = bed.open(view=None)
    bed.hear(unknown(water=0.4, help=0.1))
    expect(page.locator("#asked")).to_have_text("water?")
    press(page, "Yes")
    expect(page.locator("#phrase")).to_have_text("Refreshments, please")
    press(page, "no")
    expect(page.locator("#phrase-note")).to_have_text("That was a mistake.")
    expect(page.locator("#asked")).to_have_text("help?")
    bed.hear("sleep")
    expect(page.locator("#status")).to_have_text("Asleep")
    expect(button(page, "water")).to_be_disabled()
    assert set(page.locator("button:visible").all_inner_texts()) == {
        *("Pause", "Speak here", "Set-up", "Wake"),
        *bed.profile.words,
    }
    press(page, "Wake")
    expect(page.locator("#status")).to_have_text("Listening")


def test_an_alarm_fills_every_page_until_one_answers(bed):
    users, carers = bed.open("talk"), bed.open()
    press(users, "help")
    for page in (users, carers):
        expect(page.locator("#alarm")).to_contain_text("not an emergency call system")
        expect(page.locator("#alarm")).to_be_visible()
    carers.keyboard.press("Escape")
    carers.reload()
    press(carers, "I am coming")
    expect(users.locator("#phrase-note")).to_have_text("Someone has seen your call.")
    for page in (users, carers):
        expect(page.locator("#alarm")).to_be_hidden()


def test_the_page_plays_an_uploaded_recording(bed, tmp_path):
    for name in ("espeak-ng", "ffmpeg"):
        program(name)
    with wave.open(str(tmp_path / "own voice.WAV"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(range(200)) * 56)
    page = bed.open()
    press(page, "Edit “water”")
    page.get_by_label("Recording to play").set_input_files(tmp_path / "own voice.WAV")
    expect(page.locator("#recorded")).to_be_visible()
    press(page, "Close")
    page.evaluate(
        """() => {
          const start = AudioBufferSourceNode.prototype.start;
          window.played = new Promise((done) => {
            AudioBufferSourceNode.prototype.start = function () {
              start.call(this);
              done([this.buffer.duration, this.context.state]);
            };
          });
        }"""
    )
    with page.expect_response("**/api/sounds"):
        press(page, "Speak here")
    bed.hear("water")
    assert page.evaluate("played") == [pytest.approx(0.7, abs=0.02), "running"]


def test_counts_appear_only_once_they_are_turned_on(bed):
    page = bed.open()
    expect(page.locator("#words li")).to_have_count(6)
    expect(page.locator("#counts")).to_be_hidden()
    page.get_by_label("Count each day's").click()
    expect(page.locator("#chart li")).to_have_count(14)
    bed.hear("water")
    expect(page.locator("#legend")).to_contain_text("1 word0 questions")


def flaws_at_every_size(page):
    flaws = []
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        for text_size in ("200%", "100%"):
            page.evaluate("size => { document.documentElement.style.fontSize = size }", text_size)
            page.evaluate(
                "async () => { for (const _ of '123') await new Promise(requestAnimationFrame) }"
            )
            flaws += [f"{width} px, {text_size}: {flaw}" for flaw in page.evaluate(FLAWS)]
    return flaws


def test_nothing_breaks_from_a_small_phone_to_a_tablet_or_with_large_text(bed):
    bed.served.reader.words.keep("bathroom", said("bathroom"))
    bed.served.post("counts", on=True)
    page = bed.open("talk")
    bed.hear("water")
    expect(page.locator("#phrase")).to_have_text("Refreshments, please")
    assert flaws_at_every_size(page) == []
    bed.hear(unknown(bathroom=0.4))
    expect(page.locator("#asked")).to_have_text("bathroom?")
    assert flaws_at_every_size(page) == []
    press(page, "Set-up")
    bed.hear("bathroom")
    expect(page.locator("#latest")).to_have_text("bathroom")
    assert flaws_at_every_size(page) == []
    press(page, "Edit “water”")
    expect(page.locator("#films li")).to_have_count(1)
    assert flaws_at_every_size(page) == []
    press(page, "Close")
    start_lesson(page, "uncomfortable")
    assert flaws_at_every_size(page) == []
    press(page, "Stop")
    bed.hear("help")
    expect(page.locator("#alarm")).to_be_visible()
    assert flaws_at_every_size(page) == []


def test_the_locked_page_can_be_read_on_a_phone(bed, browser):
    with browser.new_page(viewport={"width": 320, "height": 568}, is_mobile=True) as page:
        assert page.goto(bed.url).status == 401
        assert page.evaluate("innerWidth") == 320
        expect(page.locator("body")).to_contain_text("QR code")


def test_a_number_by_lips_and_keypad_and_the_lesson_for_digits(bed):
    bed.profile.meanings.set("water", say="{number} glasses", role="number")
    page = bed.open(view=None)
    page.set_viewport_size({"width": 320, "height": 568})
    bed.hear("water")
    bed.hear("one")
    expect(page.locator("#asked")).to_have_text("water 1 …")
    assert page.evaluate(FLAWS) == []
    press(page, "2")
    expect(page.locator("#asked")).to_have_text("water 12?")
    press(page, "Yes")
    expect(page.locator("#phrase")).to_have_text("12 glasses")
    press(page, "Set-up")
    press(page, "Teach the ten digits")
    expect(page.locator("#prompt")).to_have_text(re.compile(r"^\d$"))
    expect(page.locator("#count")).to_contain_text("50")
