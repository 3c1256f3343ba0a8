"""Teaching, correcting and pausing, through the API."""

import cv2
import numpy as np
import pytest

from lipread import LipReader, LipreadError
from lipread.drawn import DIGITS
from lipread.outputs.actions import Action, Actions
from lipread.outputs.commands import Command
from lipread.profiles.store import Profile
from lipread.web import editing, live_view
from tests.runtime.clips import clip_of
from tests.runtime.conversation.support import FakeProgram, eventually
from tests.runtime.profiles.takes import WORDS, said

REST = {"ignore": 0, "page": "", "replace": False}


def nearest(readings):
    return [reading["nearest"][0] for reading in readings]


def taught(serve, **options):
    served = serve(**options)
    served.teach("eins", "<b>7</b>")
    assert served.play() == []
    return served


def test_teaching_without_a_profile_takes_effect_now_and_after_a_restart(serve, tmp_path):
    assert serve().get("words")["active"] == list(DIGITS)
    first = taught(serve)
    lesson = first.get("state")["lesson"]
    assert (lesson["finished"], lesson["done"], lesson["error"]) == (True, 4, None)
    for served in (first, serve()):
        assert nearest(served.play()) == ["eins", "<b>7</b>"] * 2
        uploaded = served.upload(clip_of("seven", mouth=True)).json
        assert uploaded["candidates"][0]["word"] == "<b>7</b>"
    assert LipReader(profile="default").words == ("eins", "<b>7</b>")


def test_going_back_to_the_built_in_words_lasts_and_loses_nothing(serve):
    taught(serve).post("vocabulary", vocabulary="built-in")
    restarted = serve(words=["one", "two"])
    assert restarted.get("words")["active"] == ["one", "two"]
    assert restarted.takes() == {"eins": 2, "<b>7</b>": 2}
    restarted.post("vocabulary", vocabulary="own")
    assert restarted.get("words")["active"] == ["eins", "<b>7</b>"]


def test_forgetting_deletes_and_the_last_word_brings_back_the_digits(serve):
    served = taught(serve)
    served.post("forget", word="eins")
    assert set(nearest(served.play())) == {"<b>7</b>"}
    served.post("forget", word="<b>7</b>")
    assert served.get("words")["active"] == list(DIGITS)
    assert list(Profile("default").folder.rglob("*.npz")) == []


def test_a_named_profile_never_falls_back_on_digits(serve):
    served = serve(profile="anna")
    assert [(one["word"], one["nearest"]) for one in served.play()] == [(None, [])] * 4
    assert "no words" in served.upload(clip_of("one", mouth=True)).json["error"]
    served.post("vocabulary", 400, vocabulary="built-in")


def test_forgetting_a_word_of_the_words_option_does_not_stop_the_next_start(serve):
    served = taught(serve, profile="anna", words=["EINS"])
    assert served.get("words")["active"] == ["eins"]
    served.post("forget", word="eins")
    assert serve(profile="anna", words=["EINS"]).get("words")["active"] == []


def test_a_correction_becomes_a_take_and_a_second_one_replaces_it(serve):
    served = serve()
    first, second, *_ = served.play()
    served.post("correct", id=first["id"], word="slip")
    served.post("correct", id=first["id"], word=" ../eins ")
    served.post("correct", id=second["id"], word=None)
    assert (served.takes(), served.get("words")["ignored"]) == ({"../eins": 1}, 1)
    assert served.get("state")["readings"][-1]["meant"] == "../eins"
    assert served.play()[0]["word"] == "../eins"


def test_correcting_a_built_in_word_leaves_the_others_read_also_after_a_restart(serve):
    served = serve()
    before = served.play(takes=[0])
    served.post("correct", id=before[0]["id"], word="four")
    for reader in (served, serve()):
        assert reader.get("words")["active"] == list(DIGITS)
        after = reader.play(takes=[0])[-2:]
        assert after[0]["word"] == "four"
        assert (after[1]["word"], after[1]["nearest"][0]) == (
            before[1]["word"],
            before[1]["nearest"][0],
        )


def test_takes_are_shown_marked_moved_deleted_and_brought_back(serve):
    served = serve(profile="anna")
    served.learn(*WORDS)
    served.reader.words.keep("water", said("seven", 7))
    *sound, odd = served.get("takes?word=water")
    assert [take["resembles"] for take in (*sound, odd)] == [None, None, None, "seven"]
    jpeg = served.client.get(f"/api/takes/{odd['id']}.jpg").data
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).shape == (64, 32 * 80)
    served.post("take/move", id=odd["id"], word="seven")
    served.post("take/forget", id=sound[0]["id"])
    served.post("take/forget", 422, id=sound[0]["id"])
    assert served.takes() == {"water": 2, "help me": 3, "seven": 4}
    served.post("undo", id=served.get("state")["deleted"]["id"])
    served.post("rename", word="seven", to="sieben")
    assert served.takes() == {"water": 3, "help me": 3, "sieben": 4}


def test_what_was_deleted_leaves_the_memory(serve, monkeypatch):
    monkeypatch.setattr(editing, "UNDO_WITHIN_S", 0.01)
    served = taught(serve)
    served.post("forget", word="eins")
    eventually(lambda: served.get("state")["deleted"] is None)


def test_a_word_is_not_forgotten_under_a_lesson_or_renamed_away_from_its_guard(serve):
    served = taught(serve, actions=Actions({"eins": Action(confirm="<b>7</b>", say="One")}))
    for word in served.takes():
        assert "actions file" in served.post("rename", 422, word=word, to="x")["error"]
    assert served.get("words")["words"][0]["fixed"] == ["say", "confirm"]
    assert "actions file" in served.post("forget", 422, word="eins")["error"]
    served.teach("EINS")
    assert "lesson" in served.post("forget", 422, word="eins")["error"]


def test_paused_words_reach_no_output(serve, tmp_path):
    tool = FakeProgram(tmp_path, "tool")
    served = taught(serve, run=Command.parse(str(tool.path), tmp_path).given_the_word())
    served.post("pause", paused=True)
    assert (served.play(), tool.calls) == ([], [])
    served.post("pause", paused=False)
    words = [[reading["word"]] for reading in served.play() if reading["word"]]
    assert eventually(lambda: [call["arguments"] for call in tool.calls] == words != [])


def test_redo_takes_back_only_what_this_lesson_added(serve):
    served = taught(serve)
    served.teach("eins", "<b>7</b>")
    served.play()
    served.steer("redo")
    assert served.takes() == {"eins": 2, "<b>7</b>": 2}


def test_a_stopped_lesson_tells_what_it_kept_and_its_last_take_can_be_redone(serve):
    served = serve()
    served.teach("a", "b", takes=3)
    served.play()
    served.post("lesson/stop")
    assert served.get("state")["lesson"].items() >= {"finished": True, "done": 4}.items()
    served.steer("redo")
    assert served.takes() == {"a": 2, "b": 1}
    assert served.get("state")["lesson"].items() >= {"prompt": "b", "page": "phone"}.items()


def test_a_full_disk_ends_the_lesson_and_says_so(serve, monkeypatch):
    def fail(self, word, utterance):
        raise LipreadError("no space left")

    monkeypatch.setattr(Profile, "add", fail)
    served = serve()
    served.teach("eins")
    served.play()
    assert served.get("state")["lesson"]["error"] == "no space left"


def test_takes_from_another_process_are_learnt(serve):
    served = taught(serve)
    LipReader(profile="default").teach("vier", clip_of("four", mouth=True), mouth=True)
    eventually(lambda: "vier" in served.takes())


def test_pictures_are_drawn_only_when_asked_for_and_only_once(serve, monkeypatch):
    drawn, draw = [], live_view.draw_overlay
    monkeypatch.setattr(live_view, "draw_overlay", lambda *a, **k: drawn.append(1) or draw(*a, **k))
    served = serve()
    assert served.client.get("/api/picture").status_code == 204
    served.play()
    assert drawn == []
    jpegs = [served.client.get("/api/picture").data for _ in range(2)]
    assert cv2.imdecode(np.frombuffer(jpegs[1], np.uint8), cv2.IMREAD_COLOR).shape[1] == 640
    assert drawn == [1]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("lesson", {"words": [], "takes": 5, **REST}, 400),
        ("lesson", {"words": [7], "takes": 5, **REST}, 400),
        ("lesson", {"words": "one", "takes": 5, **REST}, 400),
        ("lesson", {"words": ["a"], "takes": 10**9, **REST}, 400),
        ("lesson", {"words": ["a"] * 10**5, "takes": 1, **REST}, 413),
        ("lesson/undo", {"turn": 0, "page": ""}, 422),
        ("lesson/start", {}, 404),
        ("forget", {}, 400),
        ("forget", {"word": "never taught"}, 400),
        ("correct", {"id": "gone", "word": "one"}, 422),
        ("tap", {"word": "never taught"}, 400),
        ("meaning", {"word": "a", "run": "reboot"}, 400),
        ("meaning", {"word": "a", "role": "maybe"}, 400),
        ("take/forget", {"id": "../profile"}, 422),
        ("take/move", {"id": "../profile", "word": "a"}, 400),
        ("undo", {"id": "gone"}, 422),
        ("check-up", {"takes": 1, **REST}, 422),
        ("pause", {"paused": "no"}, 400),
    ],
)
def test_wrong_calls_get_one_line(serve, path, body, status):
    assert len(serve(profile="anna").post(path, status, **body)["error"].splitlines()) == 1
