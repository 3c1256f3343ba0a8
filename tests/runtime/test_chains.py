"""Words in a row, from drawn video and from GRID."""

import dataclasses
import itertools
import json

import pytest
from click.testing import CliRunner

from lipread import LipReader, Profile
from lipread.cli.main import main
from lipread.recognise.words.bundle import Bundle
from lipread.segment.utterance import MAX_UTTERANCE_S
from tests.runtime.clips import clip_of
from tests.runtime.profiles.takes import SPEAKER, teach

WORDS = ("water", "help me", "seven", "four")


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    profile = teach(Profile(tmp_path_factory.mktemp("chain") / "p", create=True), WORDS)
    return LipReader(profile=profile.folder)


def in_a_row(*words):
    """With rest before and after them, and none between."""
    take = SPEAKER.say(*words, rest_s=0.01, take=7)
    speech = take.speech
    times_s = speech.times_s + 1.0
    times_s[0], times_s[-1] = 0, times_s[-1] + 1
    spans = [s._replace(start_s=s.start_s + 1, end_s=s.end_s + 1) for s in speech.spans]
    return dataclasses.replace(take, speech=type(speech)(tuple(spans), times_s, speech.shapes))


def test_a_run_past_the_limit_gives_each_word_in_its_bounds_and_while_it_goes_on(reader):
    take = in_a_row(*WORDS, *WORDS[::-1], *WORDS, "water", "water")
    assert take.duration_s > MAX_UTTERANCE_S + 3
    moments = reader.pipeline(mouth=True, chain=True).watch(take.frames(20, mouth=True))
    heard = [(each, moment.frame.time_s) for moment in moments for each in moment.heard]
    assert [each.reading.word for each, _ in heard] == [span.word for span in take.spans]
    for (each, time_s), span in zip(heard, take.spans, strict=True):
        assert (each.start_s, each.end_s) == pytest.approx(span[1:], abs=0.25)
        assert time_s - span.end_s < 3
    assert all(a.end_s <= b.start_s for (a, _), (b, _) in itertools.pairwise(heard))


def test_what_fits_no_word_is_unknown_in_its_place(reader, tmp_path):
    video = in_a_row("water", "something else entirely", "seven").write(
        tmp_path / "a.mp4", mouth=True
    )
    words = [reading.word for reading in reader.read_chain(video, mouth=True)]
    assert [word for word, _ in itertools.groupby(words)] == ["water", None, "seven"]


@pytest.mark.parametrize("command", ["read", "listen"])
def test_the_commands_give_a_line_for_each_word(reader, tmp_path, command):
    video = in_a_row(*WORDS).write(tmp_path / "a.mp4", mouth=True)
    options = ["--chain", "--mouth", "--json", f"--profile={reader.profile.folder}"]
    lines = CliRunner().invoke(main, [command, str(video), *options]).stdout.splitlines()
    assert tuple(json.loads(line)["word"] for line in lines) == WORDS


def test_a_listener_loses_no_word_when_the_video_ends_at_once(reader):
    take, listener = in_a_row("seven", "four"), reader.listener(mouth=True, chain=True)
    frames = (f for f in take.frames(mouth=True) if f.time_s < take.spans[-1].end_s + 0.1)
    readings = [listener.push(frame.image, frame.time_s) for frame in frames]
    readings += iter(listener.flush, None)
    assert [reading.word for reading in readings if reading] == ["seven", "four"]


def test_a_still_mouth_says_so(reader):
    [reading] = reader.read_chain(clip_of(mouth=True), mouth=True)
    assert "did not move" in str(reading)


def test_a_bundle_with_no_chain_network_reads_single_words_and_says_so(tmp_path):
    dataclasses.replace(Bundle.from_folder(), folder=tmp_path, chain=None).write()
    assert LipReader(tmp_path).read(clip_of("five")).candidates
    for command in ("read", "listen"):
        arguments = [command, str(clip_of("five")), "--chain", f"--model={tmp_path}"]
        result = CliRunner().invoke(main, arguments)
        assert result.exit_code == 2 and "one word at a time" in result.stderr
