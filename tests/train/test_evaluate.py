import json
import shutil
from pathlib import Path

import pytest

import lipread_models
from lipread import Profile
from lipread.drawn import Speaker
from lipread_train.data.clips import Clip
from lipread_train.data.provenance import Provenance
from lipread_train.data.recordings import content_digest
from lipread_train.data.streams import Recording
from lipread_train.stream_evaluation import Report, StreamScore
from tests.runtime.profiles.takes import SPEAKER, WORDS, teach
from tests.train.data.helpers import draw, run


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return teach(Profile(tmp_path_factory.mktemp("profile"), create=True)).folder


def evaluate(data, *options):
    result = run("evaluate", data, "--mouth", "--json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_each_word_said_is_right_missed_wrong_or_doubled_and_the_rest_are_false():
    said = ("Yes", "yes", "yes", "yes", "other", "", "yes")
    clips = [Clip(Path("a.mp4"), word, "", 2.0 * n, 2.0 * n + 1) for n, word in enumerate(said)]
    given = [("yes", 0), ("no", 4), ("yes", 6), ("yes", 6.5), ("no", 8), ("no", 10), ("no", 12)]
    reports = [Report(word, at, at + 0.5, at + 1.25) for word, at in [*given, ("yes", 20)]]
    score = StreamScore(seconds=1800)
    score.add(Recording(Path("a.mp4"), clips), reports, ["yes", "no"], lambda c: c.start_s == 12)
    assert [(share.hits, share.count) for share in score.shares.values()] == [(1, 4)] * 4
    assert (score.delays_s, score.left_out) == ([0.25, 0.25], 1)
    assert ("yes", "a.mp4 at 20.2 s") in score.false_words
    assert score.false_words_per_hour == pytest.approx((6, 1.24, 17.53), abs=0.01)


def test_a_long_recording_is_scored_against_its_manifest(profile, tmp_path):
    take = SPEAKER.say(*WORDS, take=7, rest_s=1.5)
    take.write(tmp_path / "day.mp4", mouth=True)
    rows = [f"day.mp4,{word},{start:.2f},{end:.2f}" for word, start, end in take.spans[:2]]
    (tmp_path / "m.csv").write_text("\n".join(["file,word,start,end", *rows, "gone.mp4,no,1,2"]))
    figures = evaluate(tmp_path, "--stream", "--profile", profile)
    assert (figures["right"]["hits"], figures["right"]["count"]) == (2, 2)
    assert [each["word"] for each in figures["false_words"]] == [WORDS[2]]
    assert 0 < figures["delay_s"]["median"] < 1
    strict = evaluate(tmp_path, "--stream", "--profile", profile, "--threshold", 1)
    assert (strict["missed"]["hits"], strict["false_words_per_hour"]) == (2, 0)


def test_takes_are_joined_and_a_false_word_names_its_take(profile, tmp_path):
    for folder, word in zip((*WORDS[:2], "_ignore"), WORDS, strict=True):
        (tmp_path / folder).mkdir()
        SPEAKER.say(word, take=8).write(tmp_path / folder / "1.mp4", mouth=True)
    figures = evaluate(tmp_path, "--stream", "--profile", profile)
    assert figures["right"]["hits"] == 2
    assert figures["false_words"] == [{"word": WORDS[2], "place": "_ignore/1.mp4"}]
    figures = evaluate(tmp_path, "--profile", profile)
    assert (figures["accuracy"], figures["negatives_accepted"]["hits"]) == (1, 1)


def test_negatives_alone_are_a_test(tmp_path):
    (tmp_path / "_ignore").mkdir()
    Speaker(1).say(*["five"] * 5, rest_s=2).write(tmp_path / "_ignore/tv.mp4", 15, mouth=True)
    assert evaluate(tmp_path, "--threshold", 0)["negatives_accepted"]["hits"] == 5
    figures = evaluate(tmp_path / "_ignore", "--stream", "--threshold", 0)
    assert figures["false_words_per_hour"] == pytest.approx(5 * 3600 / figures["seconds"])
    assert "False words: 0" in run("evaluate", tmp_path, "--stream", "--threshold=1").stdout


def test_a_stream_leaves_out_what_was_learnt_and_names_a_missing_face(tmp_path):
    bundle = shutil.copytree(lipread_models.DIGITS, tmp_path / "bundle")
    learnt = content_digest(draw(tmp_path / "data/one/1.mp4", "one"))
    Provenance(frozenset([learnt]), frozenset(), frozenset()).write(bundle)
    call = ("evaluate", tmp_path / "data", "--stream", "--model", bundle)
    assert "learnt from all" in run(*call).stderr
    draw(tmp_path / "data/one/2.mp4", "one", 1)
    assert "use --mouth" in run(*call).stderr
    figures = evaluate(*call[1:])
    assert (figures["left_out"], figures["right"]["count"]) == (1, 1)
