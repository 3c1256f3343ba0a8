import contextlib
import json
import os
import shlex

import pytest

from lipread.common.errors import WrongCallError
from lipread.outputs import commands
from lipread.outputs.commands import Command, Commands
from tests.runtime.conversation.support import FakeProgram, eventually, heard

AWKWARD = "$(touch x); `touch y` 'a' \"b\" {word} ü"


def run(command, *words):
    with contextlib.closing(Commands(lambda _: command)) as output:
        for word in words:
            output.on_word(word, heard(word)[0])
        output.finish()
        output.check()


@pytest.mark.parametrize(
    ("rest", "expected"), [("'a b'", ["a b", AWKWARD]), ("{word} -x", [AWKWARD, "-x"])]
)
def test_the_word_arrives_as_data(tmp_path, monkeypatch, rest, expected):
    monkeypatch.setenv("LIPREAD_MQTT", "mqtt://a:secret@broker")
    fake = FakeProgram(tmp_path, "my tool")
    run(Command.parse(f"'./my tool' {rest}", tmp_path).given_the_word(), AWKWARD)
    (call,) = fake.calls
    assert call["arguments"] == expected
    assert call["env"]["LIPREAD_WORD"] == json.loads(call["input"])["word"] == AWKWARD
    assert "LIPREAD_MQTT" not in call["env"]
    assert not (tmp_path / "x").exists()


def test_a_failure_is_reported_and_its_output_stays_off_standard_output(tmp_path, capfd, caplog):
    fake = FakeProgram(tmp_path, "tool", then="print('chatter'); sys.exit(3)")
    run(Command.parse(["./tool"], tmp_path).given_the_word(), "one", "two")
    assert [call["arguments"] for call in fake.calls] == [["one"], ["two"]]
    assert capfd.readouterr() == ("", "chatter\n" * 2)
    assert "failed with status 3" in caplog.text


def test_a_command_that_hangs_is_stopped(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(commands, "TIMEOUT_S", 0.1)
    run(Command.parse("sleep 600", tmp_path), "one")
    assert "ran for more than 0.1 s" in caplog.text


def test_a_stuck_command_holds_up_no_other_and_ends_with_the_loop(tmp_path):
    stuck = FakeProgram(tmp_path, "music", then="time.sleep(600)")
    urgent = FakeProgram(tmp_path, "help")
    with contextlib.closing(Commands(lambda w: Command.parse(f"./{w}", tmp_path))) as output:
        for word in ("music", "help"):
            output.on_word(word, heard(word)[0])
        eventually(lambda: urgent.calls and stuck.calls)
    with pytest.raises(ProcessLookupError):
        os.kill(stuck.calls[0]["pid"], 0)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "empty"),
        ("no-such-program", "no such program"),
        ("echo 'open", "no closing quotation"),
        ("echo > words.txt", "without a shell"),
        (shlex.join(["sh", "-c", "echo {word}"]), "LIPREAD_WORD"),
        ("{word}", "whole argument"),
    ],
)
def test_refuses(tmp_path, command, message):
    with pytest.raises(WrongCallError, match=message):
        Command.parse(command, tmp_path)
