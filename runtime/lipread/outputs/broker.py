"""A link to an MQTT broker that knows whether the broker is really there."""

import logging
import os
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from lipread.common.errors import LipreadError, WrongCallError, needs_extra
from lipread.outputs.failures import Fail, Failure

if TYPE_CHECKING:
    from paho.mqtt.client import Client, MQTTMessage

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_KEEPALIVE_S = 10
_ANSWER_S = 2.0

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


def new_client(identity: str = "") -> "Client":
    with needs_extra("mqtt"):
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion
    return Client(CallbackAPIVersion.VERSION2, identity)


class Link:
    """Reconnects by itself. `acknowledge` is called for each new message on TOPIC/acknowledge."""

    def __init__(self, broker: Broker, fail: Fail, acknowledge: Callable[[], None]) -> None:
        # Under one id, a new connection ends the old one first, and with it that one's will.
        self._client = client = new_client(f"lipread{os.urandom(8).hex()}")
        self._broker, self._fail, self._acknowledge = broker, fail, acknowledge
        self.status_topic = f"{broker.topic}/status"
        self._retained: dict[str, str] = {}
        self._changed = threading.Condition()
        self._answered: int | None = None
        self._connected = self._failing = self._closing = False
        if broker.user:
            client.username_pw_set(broker.user, broker.password)
        if broker.tls:
            client.tls_set()
        client.will_set(self.status_topic, "offline", retain=True)
        client.reconnect_delay_set(min_delay=1, max_delay=8)
        client.on_connect = lambda _client, _data, _flags, reason, _more: self._on_connect(reason)
        client.on_connect_fail = lambda *_: self._on_failure("cannot connect to")
        client.on_disconnect = lambda *_: self._on_failure("lost the connection to")
        client.on_unsubscribe = lambda _client, _data, number, *_: self._on_answer(number)
        client.on_message = lambda _client, _data, message: self._on_message(message)
        client.connect_async(broker.host, broker.port, _KEEPALIVE_S)
        client.loop_start()

    def retain(self, topic: str, payload: str) -> None:
        """Now, and again after each reconnection: a broker that restarts may forget."""
        with self._changed:
            if self._retained.get(topic) != payload:
                self._retained[topic] = payload
                if self._connected:
                    self._client.publish(topic, payload, retain=True)

    def await_answer(self, deadline_s: float) -> None:
        """A stalled broker would take a word into its socket, and pass it on when it recovers."""
        while (left_s := deadline_s - time.monotonic()) > 0:
            with self._changed:
                connected = self._changed.wait_for(lambda: self._connected, left_s)
            if connected and self._answers(min(_ANSWER_S, deadline_s - time.monotonic())):
                return
        raise LipreadError("a word was not sent, since the broker is away")

    def send(self, topic: str, payload: str) -> None:
        # At most once: with a higher QoS, the client would send it again after any outage.
        self._client.publish(topic, payload, qos=0)
        if not self._answers(_ANSWER_S):
            raise LipreadError("a word may not have arrived, since the broker stopped answering")

    def close(self) -> None:
        self._closing = True
        self.retain(self.status_topic, "offline")
        self._client.disconnect()
        # Stopping waits for what is queued to be sent, but also for an attempt to connect.
        stopping = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopping.start()
        stopping.join(1.0)

    def _answers(self, timeout_s: float) -> bool:
        """Any broker answers UNSUBSCRIBE, whatever one's rights, after all that came before."""
        _, number = self._client.unsubscribe(f"{self._broker.topic}/ping")
        with self._changed:
            self._changed.wait_for(
                lambda: self._answered == number or not self._connected, timeout_s
            )
            if number is not None and self._answered == number:
                return True
            if not self._connected or timeout_s < _ANSWER_S:
                return False
        self._on_failure("no answer from")
        # The client would notice a dead link only after two keep-alive periods.
        if isinstance(link := self._client.socket(), socket.socket):
            with suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)
        return False

    def _on_answer(self, number: int) -> None:
        with self._changed:
            self._answered = number
            self._changed.notify_all()

    def _on_message(self, message: "MQTTMessage") -> None:
        if message.retain:  # It is from before this connection, and answers no alarm of now.
            return
        if message.topic != self.status_topic:
            self._acknowledge()
            return
        with self._changed:
            # The will of an earlier run can come after this one has begun.
            if message.payload == b"offline" and self._retained.get(message.topic) == "online":
                self._client.publish(message.topic, "online", retain=True)

    def _on_connect(self, reason: Any) -> None:
        if reason.is_failure:
            self._on_failure(f"refused ({reason}) by")
            return
        if self._failing:
            _log.warning("MQTT: connected")
        self._client.subscribe([(self.status_topic, 0), (f"{self._broker.topic}/acknowledge", 0)])
        with self._changed:
            for topic, payload in self._retained.items():
                self._client.publish(topic, payload, retain=True)
            self._connected, self._failing = True, False
            self._changed.notify_all()

    def _on_failure(self, what: str) -> None:
        with self._changed:
            told, self._failing, self._connected = self._failing, True, False
            self._changed.notify_all()
        if not (told or self._closing):
            where = f"{self._broker.host}:{self._broker.port}"
            self._fail(Failure(None, "MQTT", f"{what} {where}; trying again"))
