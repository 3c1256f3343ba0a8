import errno
import io
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread import LipReader, LipreadError, Profile
from lipread.profiles.archive import export_profile
from lipread.profiles.takes import DamagedTakeError, decode_utterance, decode_word, encode_take
from lipread.segment.utterance import Utterance
from tests.runtime.profiles.takes import contents, noise


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path / "p", create=True)


def test_a_take_comes_back_without_the_time_of_day(profile):
    take = profile.add("¿sí?", noise(0))
    stored = Profile(profile.folder).utterance(take)
    assert Profile(profile.folder).takes() == {take: "¿sí?"}
    assert np.array_equal(stored.crops, noise(0).crops)
    assert (stored.start_s, stored.end_s) == pytest.approx((0, 0.12))


def test_a_take_in_the_first_format_still_opens(profile):
    profile.take_path("1-a").parent.mkdir()
    np.savez(
        profile.take_path("1-a"),
        word=np.frombuffer(b"yes", np.uint8),
        crops=np.zeros((2, 64, 80), np.uint8),
        times_s=[0.0, 0.5],
        bounds_s=[0.1, 0.4],
    )
    (profile.folder / "profile.json").write_text('{"format_version": 1}')
    assert LipReader(profile=profile.folder).words == ("yes",)


def test_the_same_video_or_another_case_adds_nothing_new(profile):
    first = profile.add("Yes", noise(0))
    assert profile.add("yes", noise(0)) == first
    profile.add("YES", noise(1))
    assert list(profile.takes().values()) == ["Yes", "Yes"]


def test_only_the_owner_can_read_any_of_it(profile, tmp_path):
    profile.add("a", noise(0))
    LipReader(profile=profile.folder)
    export_profile(profile, tmp_path / "out")
    paths = list(tmp_path.rglob("*"))
    assert profile.cache_file in paths
    assert not [path for path in paths if path.stat().st_mode & 0o077]


def test_forgetting_leaves_no_trace(profile):
    profile.add("secret", noise(0))
    profile.add("kept", noise(1))
    LipReader(profile=profile.folder)
    (profile.folder / "takes" / ".draft-left-by-a-kill").write_bytes(noise(0).crops.tobytes())
    assert profile.forget("secret") == 1
    left = contents(profile.folder)
    assert b"secret" not in left and noise(0).crops.tobytes() not in left
    assert noise(1).crops.tobytes() in left
    profile.delete()
    assert not profile.folder.exists()


def test_other_files_are_never_touched(profile, tmp_path):
    (profile.folder / "notes.txt").write_text("mine")
    profile.delete()
    assert [path.name for path in profile.folder.iterdir()] == ["notes.txt"]
    with pytest.raises(LipreadError, match="holds other files"):
        Profile(tmp_path, create=True)
    with pytest.raises(LipreadError, match="deleted"):
        profile.add("a", noise(0))


def test_a_full_disk_loses_no_earlier_take(profile, monkeypatch):
    first = profile.add("a", noise(0))

    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LipreadError, match="No space"):
        profile.add("b", noise(1))
    assert list(profile.take_path(first).parent.iterdir()) == [profile.take_path(first)]
    assert LipReader(profile=profile.folder).words == ("a",)


def test_writers_that_are_killed_lose_no_take_that_they_reported(tmp_path):
    script = (
        "import sys, time; from lipread import Profile\n"
        "from tests.runtime.profiles.takes import noise\n"
        "profile = Profile(sys.argv[1], create=True)\n"
        "for seed in range(2000):\n"
        "    print(profile.add(sys.argv[2], noise(seed)), flush=True); time.sleep(0.005)"
    )
    root = Path(__file__).parents[3]
    command = [sys.executable, "-c", script, str(tmp_path / "p")]
    writers = [
        subprocess.Popen([*command, word], stdout=subprocess.PIPE, text=True, cwd=root)
        for word in "ab"
    ]
    reported = [writer.stdout.readline().strip() for writer in writers for _ in range(5)]
    for writer in writers:
        writer.kill()
        reported += writer.communicate()[0].split()
    profile = Profile(tmp_path / "p")
    profile.add("c", noise(0))
    assert set(reported) <= set(profile.takes())
    assert all(profile.utterance(name.removesuffix(".npz")) for name in profile.take_files())


def test_threads_may_share_a_profile(profile):
    with ThreadPoolExecutor(4) as pool:
        takes = set(pool.map(lambda seed: profile.add("a", noise(seed)), range(12)))
    assert len(takes) == 12 and takes == set(profile.takes())


def test_a_change_is_seen_in_a_folder_that_was_long_at_rest(profile):
    folder = profile.take_path(profile.add("a", noise(0))).parent
    os.utime(folder, (time.time() - 60,) * 2)
    assert profile.words == ("a",)
    Profile(profile.folder).add("b", noise(1))
    assert profile.words == ("a", "b")


def test_a_damaged_take_is_named_and_the_rest_are_used(profile, caplog):
    bad = profile.add("a", noise(0))
    profile.add("b", noise(1))
    profile.take_path(bad).write_bytes(b"PK")
    assert LipReader(profile=profile.folder).words == ("b",)
    assert bad in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"), [('{"format_version": 2}', "newer"), ("[]", "does not")]
)
def test_a_description_that_cannot_be_used_is_named(profile, text, cause):
    (profile.folder / "profile.json").write_text(text)
    with pytest.raises(LipreadError, match=cause):
        Profile(profile.folder)


@pytest.mark.parametrize("text", ["", "\0\0\0", '{"form', None])
def test_a_damaged_or_lost_description_costs_no_take(profile, caplog, text):
    take = profile.add("a", noise(0))
    description = profile.folder / "profile.json"
    description.unlink() if text is None else description.write_text(text)
    assert Profile(profile.folder).takes() == Profile(profile.folder).takes() == {take: "a"}
    assert caplog.text.count("was damaged") == 1


def test_a_phrase_of_8_s_fits_at_120_fps_and_a_take_past_the_limit_is_refused(profile):
    fast = Utterance(np.arange(1200) / 120, noise(0, frames=1200).crops, 1.0, 9.0)
    assert len(profile.utterance(profile.add("a", fast)).crops) == 1200
    with pytest.raises(LipreadError, match="longer than 12 s"):
        profile.add("a", noise(0, frames=310))


def test_a_clock_that_goes_back_keeps_the_order(profile, monkeypatch):
    first = profile.add("a", noise(0))
    monkeypatch.setattr(time, "time_ns", lambda: 5)
    second = profile.add("a", noise(1))
    assert profile.takes_of("a") == [first, second]


@given(st.integers(-400, 400), st.binary(min_size=1, max_size=4))
def test_a_corrupt_take_is_refused_or_unchanged(place, junk):
    content = bytearray(encode_take("a", noise(0)))
    content[place : place + len(junk)] = junk
    try:
        word, said = decode_word(io.BytesIO(content)), decode_utterance(io.BytesIO(content))
    except DamagedTakeError:
        return
    assert word == "a" and np.array_equal(said.crops, noise(0).crops)
