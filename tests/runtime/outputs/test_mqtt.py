"""Against a real Mosquitto on loopback."""

import contextlib
import json
import re
import signal
import socket
import subprocess
import threading
from datetime import UTC, datetime

import pytest

from lipread.common.errors import WrongCallError
from lipread.outputs import broker as links
from lipread.outputs import mqtt
from lipread.outputs.broker import Broker
from lipread.outputs.mqtt import Mqtt
from lipread.outputs.observer import CameraState, State
from tests.runtime.conversation.support import eventually, free_port, heard, program

CONFIG = "homeassistant/event/lipread_bed/config"
PASSWORD, PASSWORD_IN_URL = "p@ss/word", "p%40ss%2Fword"


class Mosquitto:
    def __init__(self, folder):
        self.port, self._config = free_port(), folder / "mosquitto.conf"
        self.failures, self.acknowledged = [], []
        passwords = folder / "passwords"
        add_user = [program("mosquitto_passwd"), "-c", "-b", passwords, "anna", PASSWORD]
        subprocess.run(add_user, check=True)
        # Started by root, it would otherwise become a user who cannot read this folder.
        self._config.write_text(
            f"listener {self.port} 127.0.0.1\npassword_file {passwords}\nuser root\n"
        )

    def start(self):
        command = [program("mosquitto"), "-c", self._config]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(self._answers)

    def stop(self):
        self._process.kill()
        self._process.wait()

    @contextlib.contextmanager
    def stalled(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def reported(self, text):
        return [failure for failure in self.failures if text in failure.reason]

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def output(self, password=PASSWORD_IN_URL, port=None):
        url = f"mqtt://anna:{password}@127.0.0.1:{port or self.port}/lipread/bed"
        return contextlib.closing(
            Mqtt(Broker.from_url(url), self.failures.append, lambda: self.acknowledged.append(1))
        )

    @contextlib.contextmanager
    def subscriber(self):
        """Yields a function from a topic to the messages on it so far."""
        messages, subscribed = [], threading.Event()
        client = links.new_client()
        client.username_pw_set("anna", PASSWORD)
        client.on_connect = lambda *_: client.subscribe("#")
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _client, _data, message: messages.append(message)
        client.connect("127.0.0.1", self.port)
        client.loop_start()
        assert subscribed.wait(20)

        def on(topic):
            return [m.payload.decode() for m in messages if m.topic == topic]

        on.publish = lambda *message: client.publish(*message).wait_for_publish(20)
        try:
            yield on
        finally:
            client.disconnect()
            client.loop_stop()


class Relay:
    """A network between client and broker, which can lose a link without either end knowing."""

    def __init__(self, broker_port):
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port, self._broker_port = self._server.getsockname()[1], broker_port
        self._sockets, self._lost = [], []
        threading.Thread(target=self._accept, daemon=True).start()

    def lose_link(self):
        self._lost = list(self._sockets)

    def close_lost(self):
        for end in self._lost:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._lost = [self._server, *self._sockets]
        self.close_lost()
        for end in self._lost:
            end.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self._server.accept()[0]
                ends = [near, socket.create_connection(("127.0.0.1", self._broker_port))]
                self._sockets += ends
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(4096):
                if source not in self._lost:
                    target.sendall(data)


def say(output, *words):
    for word in words:
        output.on_word(word, heard(word)[0])
    output.finish()


def words_on(on):
    return [json.loads(event)["word"] for event in on("lipread/bed/word")]


@pytest.fixture
def impatient(monkeypatch):
    @contextlib.contextmanager
    def impatient():
        with monkeypatch.context() as patch:
            patch.setattr(mqtt, "_TOO_LATE_S", 0.6)
            patch.setattr(links, "_ANSWER_S", 0.2)
            yield

    return impatient


@pytest.fixture
def broker(tmp_path):
    broker = Mosquitto(tmp_path)
    broker.start()
    yield broker
    broker.stop()


def test_home_assistant_can_discover_it_and_gets_each_word(broker):
    word = "a/b #+ü"
    with broker.subscriber() as on:
        with broker.output() as output:
            output.on_words((word,))
            output.on_camera(CameraState())
            output.on_word(word, heard(word)[0])
            output.finish()
        eventually(lambda: on("lipread/bed/status") == ["online", "offline"])
        config = json.loads(on(CONFIG)[0])
        (event,) = map(json.loads, on(config["state_topic"]))
    assert config["event_types"] == [event["event_type"]] == [word]
    assert abs(datetime.now(UTC) - datetime.fromisoformat(event["time"])).total_seconds() < 60
    assert config["availability_topic"] == "lipread/bed/status"
    with broker.subscriber() as on:
        eventually(lambda: on(CONFIG) and on("lipread/bed/status"))
        assert not on(config["state_topic"]), "a retained word would be acted on again"


def test_follows_the_vocabulary_and_the_camera(broker):
    with broker.subscriber() as on, broker.output() as output:
        output.on_words(("one",))
        output.on_camera(CameraState())
        eventually(lambda: on(CONFIG) and on("lipread/bed/status"))
        output.on_words(("one", "two"))
        output.on_camera(CameraState("unplugged"))
        eventually(lambda: on("lipread/bed/status") == ["online", "offline"])
        assert json.loads(on(CONFIG)[-1])["event_types"] == ["one", "two"]


def test_survives_a_restart_and_never_sends_a_stale_word(broker, monkeypatch):
    with broker.output() as output:
        output.on_words(("stale", "fresh"))
        with broker.subscriber() as on:
            eventually(lambda: on(CONFIG))
        broker.stop()
        eventually(lambda: broker.reported("lost the connection"))
        with monkeypatch.context() as patch:
            patch.setattr(mqtt, "_TOO_LATE_S", 0.05)
            output.on_word("stale", heard("stale")[0])
            output.finish()
        broker.start()
        with broker.subscriber() as on:
            eventually(lambda: on(CONFIG))
            output.on_word("fresh", heard("fresh")[0])
            events = eventually(lambda: on("lipread/bed/word"))
    assert [json.loads(event)["word"] for event in events] == ["fresh"]
    assert [failure.word for failure in broker.reported("was not sent")] == ["stale"]


def test_no_word_goes_into_a_stalled_link(broker, impatient):
    with broker.subscriber() as on, broker.output() as output:
        say(output, "before")
        with broker.stalled(), impatient():
            say(output, "one", "two", "three")
        say(output, "after")
        eventually(lambda: "after" in words_on(on))
        assert words_on(on) == ["before", "after"]
    assert [failure.word for failure in broker.failures][:4] == [None, "one", "two", "three"]


def test_after_a_half_open_link_words_arrive_and_it_stays_online(broker, monkeypatch):
    monkeypatch.setattr(links, "_ANSWER_S", 0.5)
    relay = contextlib.closing(Relay(broker.port))
    with relay as relay, broker.subscriber() as on, broker.output(port=relay.port) as output:
        output.on_camera(CameraState())
        say(output, "before")
        relay.lose_link()
        say(output, "during")
        relay.close_lost()
        say(output, "after")
        eventually(lambda: words_on(on) == ["before", "during", "after"])
        assert on("lipread/bed/status")[-1] == "online"


def test_the_will_of_an_earlier_run_is_put_right(broker):
    with broker.subscriber() as on, broker.output() as output:
        output.on_camera(CameraState())
        say(output, "connected")
        on.publish("lipread/bed/status", "offline", 1, True)
        eventually(lambda: on("lipread/bed/status") == ["online", "offline", "online"])


def test_a_pause_is_published_and_calls_off_the_words_that_wait(broker):
    with broker.subscriber() as on, broker.output() as output:
        say(output, "before")
        with broker.stalled():
            for word in ("one", "two"):
                output.on_word(word, heard(word)[0])
            output.on_state(State(paused=True))
        output.on_state(State())
        say(output, "after")
        eventually(lambda: "after" in words_on(on))
        assert words_on(on) == ["before", "after"]
        assert [json.loads(state)["paused"] for state in on("lipread/bed/state")] == [True, False]


def test_an_alarm_is_retained_and_only_a_new_message_acknowledges_it(broker):
    configs = mqtt.discovery("lipread/bed", ())
    alarm = configs["homeassistant/binary_sensor/lipread_bed/alarm/config"]
    button = configs["homeassistant/button/lipread_bed/acknowledge/config"]
    with broker.subscriber() as on:
        on.publish(button["command_topic"], "left from yesterday", 1, True)
    with broker.output() as output:
        output.on_state(State(asleep=True, alarm="help"))
        say(output, "help")
        assert not broker.acknowledged
        with broker.subscriber() as on:
            state = json.loads(eventually(lambda: on(alarm["state_topic"]))[0])
            assert (state["alarm"], state["asleep"]) == ("help", True)
            on.publish(button["command_topic"], "PRESS")
            eventually(lambda: broker.acknowledged)
            output.on_mistake("help")
            assert json.loads(eventually(lambda: on("lipread/bed/mistake"))[0])["word"] == "help"


def test_a_wrong_password_is_named_but_not_shown(broker):
    with broker.output(password="hunter2"):
        eventually(lambda: broker.reported("Not authorized"))
    assert "hunter2" not in str(broker.failures)


def test_defaults():
    broker = Broker.from_url("mqtts://hub")
    assert (broker.port, broker.tls) == (8883, True)
    assert broker.topic == f"lipread/{socket.gethostname()}"


def test_any_topic_gives_an_id_that_home_assistant_accepts():
    topic, *_ = mqtt.discovery("küche/pi.local", ())
    assert re.fullmatch(r"homeassistant/event/[A-Za-z0-9_-]+/config", topic)


@pytest.mark.parametrize(
    "url",
    ["hub", "http://hub:80", "mqtt://", "mqtt://a..b", "mqtt://h/+", "mqtt://u:hunter2/x@h"],
)
def test_refuses_without_repeating_the_url(url):
    with pytest.raises(WrongCallError, match="--mqtt takes") as caught:
        Broker.from_url(url)
    assert "hunter2" not in str(caught.value)
