import contextlib
import json
import os
import shlex

import pytest

from lipread.common.errors import WrongCallError
from lipread.outputs import commands
from lipread.outputs.commands import Command, Commands
from lipread.outputs.failures import Failure
from lipread.outputs.observer import State
from tests.runtime.conversation.support import FakeProgram, eventually, heard

AWKWARD = "$(touch x); `touch y` 'a' \"b\" {word} ü"


def run(command, *words):
    failures = []
    with contextlib.closing(Commands(lambda _: command, failures.append)) as output:
        for word in words:
            output.on_word(word, heard(word)[0])
        output.finish()
        output.check()
    return failures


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


def test_a_failure_is_reported_and_its_output_stays_off_standard_output(tmp_path, capfd):
    fake = FakeProgram(tmp_path, "tool", then="print('chatter'); sys.exit(3)")
    failures = run(Command.parse(["./tool"], tmp_path).given_the_word(), "one", "two")
    assert [call["arguments"] for call in fake.calls] == [["one"], ["two"]]
    assert capfd.readouterr() == ("", "chatter\n" * 2)
    assert failures == [Failure(w, "command", "tool failed with status 3") for w in ("one", "two")]


def test_a_command_that_hangs_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(commands, "TIMEOUT_S", 0.1)
    (failure,) = run(Command.parse("sleep 600", tmp_path), "one")
    assert "ran for more than 0.1 s" in failure.reason


@contextlib.contextmanager
def listening(folder, *words):
    """Each word runs the program of its name, and "help" is urgent."""
    failures = []
    output = Commands(lambda w: Command.parse(f"./{w}", folder), failures.append, "help".__eq__)
    with contextlib.closing(output):
        output.on_start(live=True)
        for word in words:
            output.on_word(word, heard(word)[0])
        yield output, failures


def test_different_commands_end_in_the_order_said(tmp_path):
    for name, lasts_s in (("on", 0.3), ("off", 0)):
        FakeProgram(tmp_path, name, f"time.sleep({lasts_s}); open('lamp', 'a').write('{name} ')")
    with listening(tmp_path, "on", "off") as (output, failures):
        output.finish()
    assert ((tmp_path / "lamp").read_text(), failures) == ("on off ", [])


def test_behind_a_stuck_command_a_word_is_soon_dropped_but_an_urgent_one_runs(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(commands, "_PATIENCE_S", 0.5)
    stuck = FakeProgram(tmp_path, "music", then="time.sleep(600)")
    late, urgent = FakeProgram(tmp_path, "lamp"), FakeProgram(tmp_path, "help")
    with listening(tmp_path, "music", "lamp", "help") as (output, failures):
        eventually(lambda: output.check() or (failures and urgent.calls and stuck.calls))
    assert [failure.word for failure in failures] == ["lamp"] and not late.calls
    with pytest.raises(ProcessLookupError):
        os.kill(stuck.calls[0]["pid"], 0)


@pytest.mark.parametrize("how", ["pause", "no"])
def test_a_waiting_command_can_be_called_off(tmp_path, how):
    FakeProgram(tmp_path, "slow", then="while not os.path.exists('go'): time.sleep(0.01)")
    lamp = FakeProgram(tmp_path, "lamp")
    with listening(tmp_path, "slow", "lamp") as (output, failures):
        output.on_state(State(paused=True)) if how == "pause" else output.on_mistake("lamp")
        (tmp_path / "go").touch()
        output.finish()
    assert not lamp.calls and not failures


def test_quoted_signs_and_urls_are_plain_text(tmp_path):
    command = Command.parse(r"""echo '>' "a|b $C" \; http://hub/?a=1&b=2 5$""", tmp_path)
    assert command.arguments[1:] == (">", "a|b $C", ";", "http://hub/?a=1&b=2", "5$")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "empty"),
        ("no-such-program", "no such program"),
        ("echo 'open", "no closing quotation"),
        ("echo > words.txt", "without a shell"),
        *(
            (f"echo {rest}", "without a shell")
            for rest in (">>words.txt", "a>b", "2>&1", "a|b", "a; b", "a&&b", "a &", "$(b)", "$B")
        ),
        (shlex.join(["sh", "-c", "echo {word}"]), "LIPREAD_WORD"),
        ("{word}", "whole argument"),
    ],
)
def test_refuses(tmp_path, command, message):
    with pytest.raises(WrongCallError, match=message):
        Command.parse(command, tmp_path)
