"""What `listen` prints: readings, as text or JSON lines, and a live status line."""

import json
from collections import deque

from lipread.outputs.console import Console
from lipread.outputs.failures import Failure
from lipread.outputs.hints import TeachHint, advice_on
from lipread.outputs.observer import CameraState, Observer, Outcome, State
from lipread.pipeline import Heard, Moment

_LAST_WORDS = 5
_RATE_PERIOD_S = 2.0
_NOTES = {"acts": '; so "{}"', "retracts": '; not "{}"', "asks": '; "{}"?', "number": "; {}"}


class Terminal(Observer):
    def __init__(self, source_label: str, profile: str | None, *, as_json: bool) -> None:
        self._console = Console()
        self._label, self._as_json = source_label, as_json
        self._camera, self._hint = CameraState(), TeachHint(profile)
        self._last_words: deque[str] = deque(maxlen=_LAST_WORDS)
        self._state, self._rate = State(), ""
        self._advice: list[str] = []
        self._counted_from_s = 0.0
        self._frames = 0

    def on_start(self, live: bool) -> None:
        if live:
            self._console.limit_backlog()
            self._console.remark(f"Listening to {self._label}. Ctrl-C stops.")

    def on_camera(self, state: CameraState) -> None:
        if state.problem and state.problem != self._camera.problem:
            self._console.remark(f"No video: {state.problem}. Trying again.")
            self._console.status("[no video]")
        elif self._camera.problem and not state.problem:
            self._console.remark("The video is back.")
        self._camera = state

    def on_moment(self, moment: Moment) -> None:
        before, self._advice = self._advice, advice_on(moment)
        for advice in self._advice:
            if advice not in before:
                self._console.remark(advice)
        if not self._console.has_status:
            return
        self._frames += 1
        if (elapsed_s := moment.frame.time_s - self._counted_from_s) >= _RATE_PERIOD_S:
            self._rate = f"{self._frames / elapsed_s:.0f} fps"
            self._counted_from_s, self._frames = moment.frame.time_s, 0
        seen = "no face" if moment.mouth.crop is None else "face found"
        parts = [
            "ALARM" if self._state.alarm else "asleep" if self._state.asleep else "",
            f"[{'speaking' if moment.speaking else seen}]".ljust(len("[face found]")),
            self._rate,
            f"{self._camera.dropped} dropped" if self._camera.dropped else "",
            f"last: {', '.join(self._last_words)}" if self._last_words else "",
        ]
        self._console.status("  ".join(filter(None, parts)))

    def on_reading(self, heard: Heard, outcome: Outcome) -> None:
        reading = heard.reading
        self._last_words.append(outcome.acts or reading.word or "?")
        # A word that simply acts needs no remark.
        effects = {key: word for key, word in vars(outcome).items() if word}
        effects = {} if effects == {"acts": reading.word} else effects
        if self._as_json:
            self._console.result(json.dumps({"file": self._label} | reading.to_json() | effects))
        else:
            notes = "".join(_NOTES[key].format(word) for key, word in effects.items())
            self._console.result(f"{heard.start_s:7.1f} s  {reading}{notes}")
        # More takes would not cure poor video, or another person in front of the camera.
        if not self._advice and (hint := self._hint.after(reading)):
            self._console.remark(hint)

    def on_digits(self, number: str) -> None:
        if not number:
            self._console.remark("Say the digits, wait until they are read back, and confirm them.")

    def on_dropped(self, reason: str) -> None:
        self._console.remark(f"Not read: {reason}.")

    on_passed_over = on_dropped

    def on_failure(self, failure: Failure) -> None:
        self._console.remark(str(failure))

    def on_state(self, state: State) -> None:
        before, self._state = self._state, state
        if state.asleep != before.asleep:
            self._console.remark("Asleep until the wake word." if state.asleep else "Awake.")
        # Without its word: a service's standard error is stored, and what was said is private.
        if bool(state.alarm) != bool(before.alarm):
            self._console.remark(
                "ALARM: someone is called." if state.alarm else "The alarm is over."
            )

    def on_hint(self, text: str) -> None:
        self._console.remark(text)

    def check(self) -> None:
        self._console.worker.check()

    def finish(self) -> None:
        self._console.worker.wait()

    def close(self) -> None:
        if self._camera.dropped:
            self._console.remark(f"Dropped {self._camera.dropped} frames: reading fell behind.")
        self._console.end()
