import contextlib
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread import Profile
from lipread.common.errors import LipreadError, WrongCallError
from lipread.outputs.actions import Action, Actions
from lipread.outputs.actions_file import read_actions
from lipread.outputs.tones import Tone
from tests.runtime.conversation.support import FakeProgram

DOCS = Path(__file__).parents[3] / "docs"


def load(folder, text, encoding="utf-8"):
    (folder / "actions.toml").write_bytes(text.encode(encoding))
    return read_actions(folder / "actions.toml")


def test_the_example_in_the_docs(tmp_path):
    lamp = FakeProgram(tmp_path, "lamp.sh")
    example = re.search(r"```toml\n(.*?)```", (DOCS / "integrations.md").read_text(), re.DOTALL)[1]
    actions = load(tmp_path, example)
    assert actions["water"] == Action(say="May I have some water, please?")
    assert actions["lights off"].run.arguments == (str(lamp.path), "off")
    assert actions["lights off"].confirm == "yes"
    assert actions["unlisted"] == Action()


def test_as_windows_and_macos_save_it(tmp_path):
    actions = load(tmp_path, '[words."Cafe\u0301"]\r\nsay = "Un café"\r\n', "utf-8-sig")
    assert actions["caf\u00e9"].say == "Un café"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[words.a]\nsay = hello", "not valid TOML.*line 2"),
        ("[water]\nsay = 'a'", r"\[words.NAME\]"),
        ("[words]\nwater = 'a'", "table of its own"),
        ("[words.a]\nconfrim = 'yes'", "unknown key 'confrim'"),
        ("[words.a]\nconfirm = true", "confirming word"),
        ("[words.a]\nconfirm = ''", "confirming word"),
        ("[words.a]\nrun = ['echo', 1]", "run must be"),
        ("[words.a]\nrun = 'no-such-program'", "word 'a': cannot run"),
        ("[words.a]\n[words.' a']", "twice"),
        ("[words.Stop]\nconfirm = 'yes'\n[words.stop]\nrun = 'echo'", "twice, also as 'Stop'"),
        ("[words.a]\nrole = 'Ja'", 'one of "yes", "no"'),
        ("[words.a]\nalarm = 'false'", "true or false"),
        ("[words.a]\nplay = 'gone.wav'", "cannot play 'gone.wav'"),
        ("[words.a]\nplay = true", "name of a recording"),
        ("[phrases]\nfailure = 'a'", "unknown key 'failure'"),
        ("confirm_within = nan", "confirm_within"),
        pytest.param("#" * 2_000_000, "1 MB", id="large"),
    ],
)
def test_names_the_mistake(tmp_path, text, message):
    with pytest.raises(LipreadError, match=f"actions.toml: .*{message}"):
        load(tmp_path, text)


_VALUES = st.sampled_from(["1", "true", "''", "'echo'", "[]", "[[]]", "{}", "[{}]", "2020-01-01"])
_KEYS = st.sampled_from(
    [
        "words",
        "words.a",
        "confirm_within",
        "words.a.run",
        "words.a.confirm",
        "words.a.role",
        "words.a.play",
        "phrases",
    ]
)


@given(st.dictionaries(_KEYS, _VALUES, max_size=2))
def test_any_shape_is_read_or_refused(tmp_path_factory, entries):
    with contextlib.suppress(LipreadError):
        text = "\n".join(f"{key} = {value}" for key, value in entries.items())
        assert isinstance(load(tmp_path_factory.getbasetemp(), text)["a"], Action)


def test_a_misspelt_guard_is_an_error_and_any_other_stray_word_a_warning(caplog):
    Actions({"Water": Action(say="a"), "gone": Action(say="b")}).check_against(["water"])
    assert "'gone'" in caplog.text and "Water" not in caplog.text
    with pytest.raises(WrongCallError, match="ligths"):
        Actions({"ligths": Action(confirm="yes")}).check_against(["lights", "yes"])


def test_the_file_wins_over_the_profile_key_by_key_and_follows_it(tmp_path):
    (tmp_path / "mine.wav").write_bytes(Tone.FAILED.to_sound().to_wav())
    text = "[words.A]\nsay = 'file'\nalarm = false\n[words.b]\nplay = 'mine.wav'\nrole = 'no'"
    actions = load(tmp_path, text).over(tmp_path / "p")
    assert actions["c"] == Action() and actions.speech_cache() is None
    meanings = Profile(tmp_path / "p", create=True).meanings
    for word in "abc":
        meanings.set(word, say="profile", role="yes", alarm=True)
        meanings.set_recording(word, Tone.FAILED.to_sound())
    assert actions["a"] == Action(say="file", role="yes", alarm=False)
    assert actions["b"] == Action("profile", play=tmp_path / "mine.wav", role="no", alarm=True)
    assert actions["c"].play == meanings["c"].recording
    assert actions.word_with_role("yes", ["b", "c"]) == "c"
    assert actions.word_with_role("wake", ["b", "c"]) is None
