"""Publish words to an MQTT broker, as an event entity that Home Assistant discovers."""

import json
import logging
import re
import socket
import threading
import time
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from lipread.common.errors import LipreadError, WrongCallError, needs_extra
from lipread.outputs.observer import CameraState, Observer
from lipread.outputs.worker import Worker
from lipread.recognise.reading import Reading

if TYPE_CHECKING:
    from paho.mqtt.client import Client

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_TOO_LATE_S = 5.0
"""A word that the broker has not taken by then is dropped: a late command is a wrong one."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    tls: bool
    topic: str
    user: str | None = None
    password: str | None = field(default=None, repr=False)

    @classmethod
    def from_url(cls, url: str) -> "Broker":
        try:
            parts = urlsplit(url)
            host, port = parts.hostname or "", parts.port or _PORTS[parts.scheme]
            topic = unquote(parts.path).strip("/")
            valid = parts.scheme in _PORTS and host.encode("idna") and topic.isprintable()
        except (ValueError, KeyError):
            valid = False
        if not valid or parts.query or parts.fragment or re.search(r"[+#@]", topic):
            raise WrongCallError(
                "--mqtt takes mqtt://[USER:PASSWORD@]HOST[:PORT][/TOPIC], or mqtts://. In a "
                "password, write / ? # as %2F %3F %23; a topic cannot hold + # @"
            )
        user, password = (part and unquote(part) for part in (parts.username, parts.password))
        topic = topic or f"lipread/{socket.gethostname()}"
        return cls(host, port, parts.scheme == "mqtts", topic, user, password)


def discovery(topic: str, words: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
    """The topic and the message that describe this reader to Home Assistant."""
    identity = re.sub(r"[^A-Za-z0-9-]", lambda m: "_" if m[0] == "/" else f"_{ord(m[0]):x}", topic)
    return f"homeassistant/event/{identity}/config", {
        "name": "Word",
        "unique_id": f"{identity}_word",
        "state_topic": f"{topic}/word",
        "availability_topic": f"{topic}/status",
        "event_types": list(words),
        "device": {"identifiers": [identity], "name": topic.replace("/", " "), "model": "lipread"},
    }


def new_client() -> "Client":
    with needs_extra("mqtt"):
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion
    return Client(CallbackAPIVersion.VERSION2)


class Mqtt(Observer):
    def __init__(self, broker: Broker) -> None:
        self._client = client = new_client()
        self._broker = broker
        self._status_topic = f"{broker.topic}/status"
        self._retained: dict[str, str] = {}
        self._retained_lock = threading.Lock()
        self._connected = threading.Event()
        self._failing = self._closing = False
        self._worker = Worker("MQTT")
        if broker.user:
            client.username_pw_set(broker.user, broker.password)
        if broker.tls:
            client.tls_set()
        client.will_set(self._status_topic, "offline", retain=True)
        client.reconnect_delay_set(min_delay=1, max_delay=8)
        client.on_connect = lambda _client, _data, _flags, reason, _more: self._on_connect(reason)
        client.on_connect_fail = lambda *_: self._on_failure("cannot connect to")
        client.on_disconnect = lambda *_: self._on_failure("lost the connection to")
        client.connect_async(broker.host, broker.port)
        client.loop_start()

    def on_words(self, words: tuple[str, ...]) -> None:
        topic, config = discovery(self._broker.topic, words)
        self._retain(topic, json.dumps(config))

    def on_camera(self, state: CameraState) -> None:
        self._retain(self._status_topic, "offline" if state.problem else "online")

    def on_word(self, word: str, reading: Reading) -> None:
        # Home Assistant stores every other field with each event, so the candidates stay out.
        event = {"event_type": word} | reading.to_json()
        del event["candidates"]
        self._worker.submit(partial(self._send, json.dumps(event), time.monotonic() + _TOO_LATE_S))

    def check(self) -> None:
        self._worker.check()

    def finish(self) -> None:
        self._worker.wait()

    def close(self) -> None:
        self._closing = True
        self._worker.close()
        self._retain(self._status_topic, "offline")
        self._client.disconnect()
        # Stopping waits for what is queued to be sent, but also for an attempt to connect.
        stopping = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopping.start()
        stopping.join(1.0)

    def _retain(self, topic: str, payload: str) -> None:
        with self._retained_lock:
            if self._retained.get(topic) != payload:
                self._retained[topic] = payload
                if self._connected.is_set():
                    self._client.publish(topic, payload, retain=True)

    def _send(self, payload: str, deadline_s: float) -> None:
        if not self._connected.wait(deadline_s - time.monotonic()):
            raise LipreadError("a word was not sent, since the broker is away")
        # At most once: with a higher QoS, the client would send it again after any outage.
        self._client.publish(f"{self._broker.topic}/word", payload, qos=0)

    def _on_connect(self, reason: Any) -> None:
        if reason.is_failure:
            self._on_failure(f"refused ({reason}) by")
            return
        if self._failing:
            _log.warning("MQTT: connected")
        self._failing = False
        with self._retained_lock:
            # A broker that has restarted may have forgotten these.
            for topic, payload in self._retained.items():
                self._client.publish(topic, payload, retain=True)
            self._connected.set()

    def _on_failure(self, what: str) -> None:
        self._connected.clear()
        if not self._failing and not self._closing:
            _log.warning("MQTT: %s %s:%d; trying again", what, self._broker.host, self._broker.port)
        self._failing = True
