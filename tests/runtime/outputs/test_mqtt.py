"""Against a real Mosquitto on loopback."""

import contextlib
import json
import re
import socket
import subprocess
import threading

import pytest

from lipread.common.errors import WrongCallError
from lipread.outputs import mqtt
from lipread.outputs.mqtt import Broker, Mqtt
from lipread.outputs.observer import CameraState
from tests.runtime.conversation.support import eventually, free_port, heard, program

CONFIG = "homeassistant/event/lipread_bed/config"
PASSWORD, PASSWORD_IN_URL = "p@ss/word", "p%40ss%2Fword"


class Mosquitto:
    def __init__(self, folder):
        self.port, self._config = free_port(), folder / "mosquitto.conf"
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

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def output(self, password=PASSWORD_IN_URL):
        url = f"mqtt://anna:{password}@127.0.0.1:{self.port}/lipread/bed"
        return contextlib.closing(Mqtt(Broker.from_url(url)))

    @contextlib.contextmanager
    def subscriber(self):
        """Yields a function from a topic to the messages on it so far."""
        messages, subscribed = [], threading.Event()
        client = mqtt.new_client()
        client.username_pw_set("anna", PASSWORD)
        client.on_connect = lambda *_: client.subscribe("#")
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _client, _data, message: messages.append(message)
        client.connect("127.0.0.1", self.port)
        client.loop_start()
        assert subscribed.wait(20)
        try:
            yield lambda topic: [m.payload.decode() for m in messages if m.topic == topic]
        finally:
            client.disconnect()
            client.loop_stop()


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


def test_survives_a_restart_and_never_sends_a_stale_word(broker, monkeypatch, caplog):
    with broker.output() as output:
        output.on_words(("stale", "fresh"))
        with broker.subscriber() as on:
            eventually(lambda: on(CONFIG))
        broker.stop()
        eventually(lambda: "lost the connection" in caplog.text)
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
    assert "a word was not sent" in caplog.text


def test_a_wrong_password_is_named_but_not_shown(broker, caplog):
    with broker.output(password="hunter2"):
        eventually(lambda: "Not authorized" in caplog.text)
    assert "hunter2" not in caplog.text


def test_defaults():
    broker = Broker.from_url("mqtts://hub")
    assert (broker.port, broker.tls) == (8883, True)
    assert broker.topic == f"lipread/{socket.gethostname()}"


def test_any_topic_gives_an_id_that_home_assistant_accepts():
    topic, _ = mqtt.discovery("küche/pi.local", ())
    assert re.fullmatch(r"homeassistant/event/[A-Za-z0-9_-]+/config", topic)


@pytest.mark.parametrize(
    "url",
    ["hub", "http://hub:80", "mqtt://", "mqtt://a..b", "mqtt://h/+", "mqtt://u:hunter2/x@h"],
)
def test_refuses_without_repeating_the_url(url):
    with pytest.raises(WrongCallError, match="--mqtt takes") as caught:
        Broker.from_url(url)
    assert "hunter2" not in str(caught.value)
