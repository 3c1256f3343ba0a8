"""A served reader in Chromium, with someone in front of its camera."""

import contextlib
import queue
import threading

from playwright.sync_api import expect

from lipread.web import addresses
from lipread.web.server import serving
from tests.runtime.conversation.person import Person
from tests.runtime.web.support import TOKEN, Served

PHONE = {"width": 360, "height": 740}
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

expect.set_options(timeout=40_000)


class Bedside:
    """The frames come in real time, from a thread that stands in for the loop."""

    def __init__(self, stack, browser, *, camera=True, **settings):
        self._stack, self._browser = stack, browser
        self.served = served = Served(**settings)
        self.profile = served.reader.words.profile
        self.faults, self.urls = [], []
        stack.enter_context(served.reader.started())
        self._listener = stack.enter_context(addresses.bind("127.0.0.1", 0))
        (self.url,) = addresses.page_urls(*self._listener.getsockname())
        self.server = stack.enter_context(contextlib.ExitStack())
        self.server.enter_context(serving(served.app, served.guard, self._listener))
        served.person = Person(served.reader.conversation, real_time=True)
        self._due, self._leaving = queue.Queue(), threading.Event()
        if camera:
            thread = threading.Thread(target=self._live)
            thread.start()
            stack.callback(thread.join)
            stack.callback(self._leaving.set)

    def open(self, view="set-up", viewport=PHONE, token=TOKEN):
        page = self._stack.enter_context(self._browser.new_context(viewport=viewport)).new_page()
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("request", lambda request: self.urls.append(request.url.removeprefix("blob:")))
        page.goto(f"{self.url}?token={token}{f'#{view}' if view else ''}")
        return page

    def say(self, word, take=0):
        """A drawn word, through the recogniser."""
        self._do(lambda: self.served.say(word, take))

    def hear(self, reading):
        self._do(lambda: self.served.person.say(reading))

    def await_prompt(self, page):
        """Until the page has told the server that it shows the prompt."""
        turn = self.served.reader.conversation.lesson.turn
        with page.expect_response(
            lambda answer: (
                answer.url.endswith("showing") and answer.request.post_data_json["turn"] == turn
            )
        ):
            pass

    def _do(self, action):
        self._due.put(action)
        self._due.join()

    def _live(self):
        while not self._leaving.is_set():
            if self._due.empty():
                self.served.person.wait()
                continue
            try:
                self._due.get()()
            except Exception as error:
                self.faults.append(error)
            self._due.task_done()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """As with a key, which is never taken for the second half of a double tap."""
    expect(button(page, name)).to_be_enabled()
    button(page, name).press("Enter")


def start_lesson(page, *words, takes=1):
    page.get_by_label("Words or phrases").fill("\n".join(words))
    page.get_by_label("Takes of each").fill(str(takes))
    press(page, "Start teaching")
    expect(page.locator("#count")).to_have_text(f"Take 1 of {takes * len(words)}")
