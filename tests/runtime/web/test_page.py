"""The page in Chromium, with the drawn speaker as the source."""

import contextlib
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from lipread.web import addresses
from lipread.web.server import serving
from tests.runtime.clips import clip_of
from tests.runtime.conversation.person import Person
from tests.runtime.conversation.support import program
from tests.runtime.web.support import Served

PHONE = {"width": 360, "height": 740}
MARKUP = "<img src=x onerror=alert(1)>"
_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE)


@contextlib.contextmanager
def opened(browser, served, query=""):
    with browser.new_page(viewport=PHONE) as page:
        faults, urls = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: urls.append(request.url.removeprefix("blob:")))
        with (
            addresses.bind("127.0.0.1", 0) as listener,
            serving(served.app, listener),
            served.reader.started(),
        ):
            (url,) = addresses.page_urls(*listener.getsockname())
            page.goto(url + query)
            yield page
        assert faults == []
        assert all(requested.startswith(url) for requested in urls)
        expect(page.locator("#status")).to_have_text("Not connected")
        expect(page.locator("#picture")).to_be_hidden()


@contextlib.contextmanager
def playing(served):
    loop = served.reader.loop
    thread = threading.Thread(target=loop.run)
    thread.start()
    try:
        yield
    finally:
        loop.stop()
        thread.join()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_teach_listen_correct_and_forget(browser, face_video):
    served = Served(source=face_video)
    served.reader.conversation.clock.real_time = True
    with opened(browser, served) as page:
        expect(page.locator("#vocabulary")).to_contain_text("zero, one")
        page.get_by_label("Words or phrases").fill(f"eins\n\n{MARKUP}\n")
        page.get_by_label("Takes of each").fill("2")
        page.keyboard.press("Enter")
        expect(page.locator("#prompt")).to_have_text("eins")
        with playing(served):
            expect(page.locator("#picture")).to_be_visible()
            expect(page.locator("#outcome")).to_contain_text("4 takes saved")
        expect(page.locator("#words strong")).to_have_text(["eins", MARKUP])
        expect(page.get_by_label("My words")).to_be_checked()

        served.person = Person(served.reader.conversation, real_time=True)
        served.play(takes=[0])
        expect(page.locator("#earlier button")).to_have_count(1)
        expect(page.locator("#latest")).to_have_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        for target in page.locator("button:visible").all():
            box = target.bounding_box()
            assert min(box["width"], box["height"]) >= 44

        press(page, "That was wrong…")
        page.get_by_label("Another word").fill("sieben")
        page.keyboard.press("Enter")
        expect(page.locator("#latest")).to_have_text("sieben")
        expect(page.locator("#words li")).to_have_count(3)

        press(page, "Forget “eins”")
        page.keyboard.press("Enter")  # The safe answer has the focus.
        expect(page.locator("#forgetting")).to_be_hidden()
        assert served.takes() == {"eins": 2, MARKUP: 2, "sieben": 1}
        press(page, "Forget “eins”")
        press(page, "Forget for good")
        expect(page.locator("#words strong")).to_have_text([MARKUP, "sieben"])

        page.get_by_label("Built-in words").check()
        expect(page.locator("#vocabulary")).to_contain_text("zero, one")


def test_with_a_token_and_no_camera(browser):
    served = Served(token="secret", source="/dev/no-such-camera", wait=True)
    with opened(browser, served, "?token=secret") as page, playing(served):
        expect(page.locator("#status")).to_have_text("No camera")
        assert "secret" not in page.url
        page.reload()
        expect(page.locator("#no-picture")).to_contain_text("no-such-camera")

        page.locator("#file").set_input_files(clip_of("seven"))
        expect(page.locator("#uploads strong")).to_be_visible()
        dropped = page.evaluate_handle(
            "n => { const d = new DataTransfer(); d.items.add(new File(['x'], n)); return d }",
            MARKUP,
        )
        page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
        expect(page.locator("#uploads")).to_contain_text(f"{MARKUP}: Not a video")

        press(page, "Start teaching")
        expect(page.get_by_role("alert")).to_contain_text("at least one word")
        page.get_by_label("Words or phrases").fill("water")
        press(page, "Start teaching")
        press(page, "Pause")
        expect(page.locator("#prompt")).to_have_text("On hold")
        press(page, "Resume")
        press(page, "Continue")
        press(page, "Skip")
        expect(page.locator("#count")).to_have_text("Take 1 of 4")
        press(page, "Stop")
        expect(page.locator("#outcome")).to_contain_text("0 takes saved")
