"""Publish words and the device's state to an MQTT broker, for Home Assistant to discover."""

import dataclasses
import json
import re
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from lipread.outputs.broker import Broker, Link
from lipread.outputs.failures import Fail
from lipread.outputs.observer import CameraState, Observer, State
from lipread.outputs.worker import Worker
from lipread.recognise.reading import Reading

_TOO_LATE_S = 4.0
"""A word that the broker is not ready for by then is dropped: a late command is a wrong one."""


def discovery(topic: str, words: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    """The messages that describe this reader to Home Assistant, by their topics."""
    identity = re.sub(r"[^A-Za-z0-9-]", lambda m: "_" if m[0] == "/" else f"_{ord(m[0]):x}", topic)
    device = {"identifiers": [identity], "name": topic.replace("/", " "), "model": "lipread"}
    while_online = {"availability_topic": f"{topic}/status"}

    def entity(name: str, **settings: Any) -> dict[str, Any]:
        return {
            "name": name,
            "unique_id": f"{identity}_{name.lower()}",
            "device": device,
        } | settings

    def sensor(name: str, **settings: Any) -> dict[str, Any]:
        template = f"{{{{ 'ON' if value_json.{name.lower()} else 'OFF' }}}}"
        return entity(name, state_topic=f"{topic}/state", value_template=template, **settings)

    return {
        f"homeassistant/event/{identity}/config": entity(
            "Word", state_topic=f"{topic}/word", event_types=list(words), **while_online
        ),
        f"homeassistant/binary_sensor/{identity}/asleep/config": sensor("Asleep", **while_online),
        # An alarm must stay in view, and be answerable, when the camera is down.
        f"homeassistant/binary_sensor/{identity}/alarm/config": sensor(
            "Alarm", device_class="problem", json_attributes_topic=f"{topic}/state"
        ),
        f"homeassistant/button/{identity}/acknowledge/config": entity(
            "Acknowledge", command_topic=f"{topic}/acknowledge"
        ),
    }


class Mqtt(Observer):
    def __init__(self, broker: Broker, fail: Fail, acknowledge: Callable[[], None]) -> None:
        self._link, self._topic = Link(broker, fail, acknowledge), broker.topic
        self._worker = Worker("MQTT", fail)
        self._pauses = 0

    def on_words(self, words: tuple[str, ...]) -> None:
        for topic, config in discovery(self._topic, words).items():
            self._link.retain(topic, json.dumps(config))

    def on_camera(self, state: CameraState) -> None:
        self._link.retain(self._link.status_topic, "offline" if state.problem else "online")

    def on_state(self, state: State) -> None:
        if state.paused:
            self._pauses += 1
            self._worker.withdraw()
        self._link.retain(f"{self._topic}/state", _timed(dataclasses.asdict(state)))

    def on_word(self, word: str, reading: Reading) -> None:
        # Home Assistant stores every other field with each event, so the candidates stay out.
        event = {"event_type": word} | reading.to_json() | {"word": word}
        del event["candidates"]
        self._publish("word", event, word)

    def on_mistake(self, word: str) -> None:
        self._worker.withdraw(word)
        self._publish("mistake", {"word": word}, None)

    def check(self) -> None:
        self._worker.check()

    def finish(self) -> None:
        self._worker.wait()

    def close(self) -> None:
        self._worker.close()
        self._link.close()

    def _publish(self, subtopic: str, fields: dict[str, Any], word: str | None) -> None:
        topic, deadline_s = f"{self._topic}/{subtopic}", time.monotonic() + _TOO_LATE_S
        send = partial(self._send, topic, _timed(fields), deadline_s, self._pauses)
        self._worker.submit(send, word)

    def _send(self, topic: str, payload: str, deadline_s: float, pauses: int) -> None:
        self._link.await_answer(deadline_s)
        if pauses == self._pauses:
            self._link.send(topic, payload)


def _timed(fields: dict[str, Any]) -> str:
    now = datetime.now().astimezone().isoformat(timespec="milliseconds")
    return json.dumps(fields | {"time": now})
