"""The real commands, from drawn video to the speaker and the broker."""

import json
import os
import subprocess

import pytest

from lipread import LipReader
from tests.runtime.conversation.support import FakeProgram, eventually, free_port
from tests.runtime.outputs.fakes import fake_espeak
from tests.runtime.outputs.test_mqtt import PASSWORD_IN_URL, broker, words_on  # noqa: F401
from tests.runtime.profiles.takes import SPEAKER
from tests.runtime.web.test_serve import LIPREAD, running

HELP, SLEEP, WAKE = "help me", "seven", "water"


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    reader = LipReader(profile=folder / "p", create=True)
    for word in (HELP, SLEEP, WAKE):
        for take in range(3):
            video = SPEAKER.say(word, take=take, rest_s=0.5).write(folder / "a.mp4", mouth=True)
            reader.teach(word, video, mouth=True)
    reader.profile.meanings.set(HELP, say="The nurse has been called", alarm=True)
    reader.profile.meanings.set(SLEEP, role="sleep")
    reader.profile.meanings.set(WAKE, role="wake")
    return [f"--profile={folder / 'p'}", "--mouth", "--speak"]


@pytest.fixture
def spoken(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    fake_espeak(tmp_path)
    aplay = FakeProgram(tmp_path, "aplay")
    return lambda: "".join(call["input"].replace("\0", "") for call in aplay.calls)


def saying(folder, *words):
    return SPEAKER.say(*words, rest_s=1.2).write(folder / "said.mp4", mouth=True)


@pytest.mark.parametrize("output", ["command", "MQTT"])
def test_the_sentence_is_spoken_and_then_its_failure(taught, spoken, tmp_path, output):
    failing = "--run=false" if output == "command" else f"--mqtt=mqtt://127.0.0.1:{free_port()}"
    command = [*LIPREAD, "listen", saying(tmp_path, HELP), *taught, failing]
    errors = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    said = spoken()
    assert said.index("has been called") < said.index("That did not work") < said.index(HELP)
    assert f"{output}: " in errors and HELP not in errors


def test_an_alarm_outlasts_sleep_until_it_is_acknowledged(taught, spoken, tmp_path, broker):  # noqa: F811
    url = f"mqtt://anna:{PASSWORD_IN_URL}@127.0.0.1:{broker.port}/lipread/bed"
    command = [*LIPREAD, "serve", saying(tmp_path, HELP, SLEEP), *taught, "--mqtt", url]
    with broker.subscriber() as on, running(command):

        def states():
            return [(s["asleep"], s["alarm"]) for s in map(json.loads, on("lipread/bed/state"))]

        eventually(lambda: (True, HELP) in states() and len(words_on(on)) == 2, timeout_s=60)
        on.publish("lipread/bed/acknowledge", "PRESS")
        eventually(lambda: "Someone has seen your call" in spoken() and states()[-1][1] is None)
        assert states()[-3:] == [(False, HELP), (True, HELP), (True, None)]
        assert words_on(on) == [HELP, SLEEP]


def test_a_number_reaches_the_speaker_the_command_and_the_broker(spoken, tmp_path, broker):  # noqa: F811
    reader = LipReader(profile=tmp_path / "p", create=True)
    for word, mouthed in {"pain": HELP, "yes": WAKE, "7": "seven", "0": "zero"}.items():
        for take in range(3):
            video = SPEAKER.say(mouthed, take=take, rest_s=0.5).write(
                tmp_path / "a.mp4", mouth=True
            )
            reader.teach(word, video, mouth=True)
    reader.profile.meanings.set("pain", say="My pain is {number}", role="number")
    reader.profile.meanings.set("yes", role="yes")
    url = f"mqtt://anna:{PASSWORD_IN_URL}@127.0.0.1:{broker.port}/lipread/bed"
    video, chart = (
        saying(tmp_path, HELP, "seven", "zero", WAKE, WAKE),
        FakeProgram(tmp_path, "chart"),
    )
    options = [f"--profile={tmp_path / 'p'}", "--mouth", "--speak", "--json", "--mqtt", url]
    command = [*LIPREAD, "listen", video, *options, "--run=chart --score={number}"]
    with broker.subscriber() as on:
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        eventually(lambda: on("lipread/bed/word"))
        assert [json.loads(message)["number"] for message in on("lipread/bed/word")] == ["70"]
    numbers = [json.loads(line).get("number") for line in lines.splitlines()]
    assert numbers == [None, "7", "70", "70", "70"]
    assert [call["arguments"] for call in chart.calls] == [["--score=70", "pain"]]
    said = spoken()
    assert said.index("Which number?") < said.index("pain 70?") < said.index("My pain is 70")
