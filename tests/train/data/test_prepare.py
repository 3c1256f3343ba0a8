import json
import shutil
import subprocess
import sys
from dataclasses import fields, replace

import cv2
import numpy as np
import pytest
from scipy.io import savemat

import lipread_models
from lipread import LipReader
from lipread.common.errors import LipreadError
from lipread.drawn import Speaker
from lipread.face.mouths import CROP_SIZE_WH, Mouth
from lipread.face.window import Window
from lipread.segment.clip import Timing
from lipread.video.files import read_frames
from lipread.video.writing import write_video
from lipread_train.data import prepare
from lipread_train.data.cache import track_folder
from lipread_train.data.layouts import list_clips
from lipread_train.data.prepare import prepare_data
from lipread_train.data.provenance import clip_key
from lipread_train.data.recordings import recording_frames
from lipread_train.data.samples import to_mouths, to_track
from tests.train.data.helpers import draw, run


@pytest.fixture
def takes(tmp_path, monkeypatch):
    """Three drawn mouths, and an empty cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for word, take in (("one", 0), ("one", 1), ("two", 0)):
        draw(tmp_path / "takes" / word / f"{take}.mp4", word, take)
    return tmp_path / "takes"


@pytest.fixture
def decoded(monkeypatch):
    """The names of the recordings that have gone through the face stage."""
    names, write_track = [], prepare.write_track

    def noting(path, *arguments, **options):
        names.append(f"{path.parent.name}/{path.name}")
        write_track(path, *arguments, **options)

    monkeypatch.setattr(prepare, "write_track", noting)
    return names


def causes(prepared):
    return {path.name: cause for path, cause in prepared.skipped}


@pytest.mark.parametrize("mouth", [False, True])
def test_a_sample_is_what_the_runtime_reads(tmp_path, mouth):
    path = draw(tmp_path / "one/1.mp4", "one", mouth=mouth)
    (sample,) = prepare_data(tmp_path, mouth=mouth).samples
    ours, theirs = sample.utterance(), LipReader().utterance_in(path, Timing(), mouth)
    assert (ours.start_s, ours.end_s) == pytest.approx((theirs.start_s, theirs.end_s), abs=1e-3)
    assert np.array_equal(ours.crops, theirs.crops)
    assert len(sample.track()) == len(list(read_frames(path)))


def test_a_track_keeps_all_of_a_mouth_that_segmenting_uses():
    crop = np.zeros(CROP_SIZE_WH[::-1], np.uint8)
    mouths = [Mouth(0.1, crop, Window(1 / 3 + 2j, 70.1 - 1j), jumped=True), Mouth(0.2)]
    for ours, theirs in zip(to_mouths(to_track(mouths), np.array([0.1, 0.2])), mouths, strict=True):
        assert np.array_equal(ours.crop, theirs.crop)
        assert replace(ours, crop=None) == replace(theirs, crop=None)
    kept, left = {"time_s", "crop", "window", "jumped"}, {"face", "faces", "troubles", "earlier"}
    assert {field.name for field in fields(Mouth)} == kept | left


def test_negatives_are_kept_apart_and_a_long_one_gives_each_utterance(takes):
    draw(takes / "_ignore/short.mp4", "six")
    Speaker(1).say("five", "nine", "zero", rest_s=1.5).write(takes / "_ignore/long.mp4", mouth=True)
    prepared = prepare_data(takes, mouth=True)
    assert {sample.clip.word for sample in prepared.samples} == {"one", "two"}
    assert [s.clip.path.stem for s in prepared.negatives] == ["long"] * 3 + ["short"]
    assert len(set(map(clip_key, prepared.negatives))) == 4


def test_an_overlong_clip_gets_advice_that_fits_a_data_set(takes):
    write_video(takes / "one/long.mp4", [np.zeros((32, 64, 3), np.uint8)] * 125, 1)
    assert causes(prepare_data(takes, mouth=True))["long.mp4"].endswith("end in a manifest")


def test_only_changed_content_is_prepared_again(takes, decoded):
    first = prepare_data(takes, mouth=True)
    assert prepare_data(takes, mouth=True) == first
    (takes / "one/0.mp4").rename(takes / "one/renamed.mp4")
    draw(takes / "two/0.mp4", "two", take=5)
    prepare_data(takes, mouth=True)
    assert decoded == ["one/0.mp4", "one/1.mp4", "two/0.mp4", "two/0.mp4"]


def test_another_judge_makes_the_bounds_stale(tmp_path, monkeypatch):
    before = prepare.bounds_version()
    (tmp_path / "judge.npz").write_bytes(b"another")
    monkeypatch.setenv("LIPREAD_MATCHING", str(tmp_path))
    assert prepare.bounds_version() != before


def test_a_new_gate_finds_bounds_again_from_the_same_tracks(takes, decoded, monkeypatch):
    prepare_data(takes, mouth=True)
    monkeypatch.setattr(prepare, "bounds_version", lambda: "next")
    monkeypatch.setattr(prepare, "find_all_bounds", lambda *_: [(0.1, 0.2)])
    assert {sample.end_s for sample in prepare_data(takes, mouth=True).samples} == {0.2}
    assert len(decoded) == 3


def test_a_lost_or_damaged_track_is_made_again(takes):
    samples = prepare_data(takes, mouth=True).samples
    tracks = [sample.track().copy() for sample in samples]
    samples[0].track_file.unlink()
    samples[1].track_file.write_bytes(samples[1].track_file.read_bytes()[:999])
    again = prepare_data(takes, mouth=True).samples
    assert all(np.array_equal(s.track(), track) for s, track in zip(again, tracks, strict=True))


def test_settings_and_face_networks_have_their_own_tracks(tmp_path, monkeypatch):
    folders = {track_folder(tmp_path, mouth=mouth) for mouth in (False, True)}
    networks = shutil.copytree(lipread_models.MTCNN, tmp_path / "mtcnn")
    (networks / "onet.tflite").write_bytes(b"another")
    monkeypatch.setenv("LIPREAD_MTCNN", str(networks))
    assert len(folders | {track_folder(tmp_path, mouth=False)}) == 3


def test_the_cache_is_private_and_the_data_untouched(takes):
    before = sorted(takes.rglob("*"))
    assert run("prepare", takes, "--mouth").exit_code == 0
    cache = takes.parent / "cache/lipread"
    assert {path.stat().st_mode & 0o777 for path in (cache, *cache.iterdir())} == {0o700}
    assert sorted(takes.rglob("*")) == before


def test_bad_clips_are_listed_with_their_cause(tmp_path, capsys):
    draw(tmp_path / "one/good.mp4", "one", mouth=False)
    write_video(tmp_path / "one/wall.mp4", [np.full((120, 160, 3), 90, np.uint8)] * 9, 25)
    (tmp_path / "one/empty.mp4").touch()
    (tmp_path / "one/\x1b[2Jtext.mp4").write_text("not video")
    (tmp_path / "one/gone.mp4").symlink_to("nowhere")
    prepared = prepare_data(tmp_path)
    assert [sample.clip.path.name for sample in prepared.samples] == ["good.mp4"]
    listed = capsys.readouterr().err
    for cause in ("wall.mp4: no face", "empty.mp4: the file is empty", "gone.mp4: cannot be read"):
        assert cause in listed
    assert "text.mp4: not a video" in listed
    assert "\x1b" not in listed


def test_nothing_usable_is_an_error_with_the_cause(takes):
    with pytest.raises(LipreadError, match=r"no clip .* --mouth"):
        prepare_data(takes)


def test_bounds_without_a_face_or_past_the_end_are_skipped(tmp_path):
    face = [f.image for f in Speaker(1, size=0.5).say("one").frames(size_wh=(240, 180))][:25]
    write_video(tmp_path / "a.mp4", face + [np.zeros_like(face[0])] * 25, 25)
    rows = ["file,word,start,end", "a.mp4,one,0.2,0.8", "a.mp4,two,1.4,1.8", "a.mp4,six,5,6"]
    (tmp_path / "m.csv").write_text("\n".join(rows))
    prepared = prepare_data(tmp_path)
    assert [(s.clip.word, s.start_s, s.end_s) for s in prepared.samples] == [("one", 0.2, 0.8)]
    assert [cause for _, cause in prepared.skipped] == [
        "'two' at 1.4 s: no face between its start and end",
        "'six' at 5 s: the recording ends before the word starts",
    ]


def test_a_copy_is_kept_once_and_a_conflict_not_at_all(takes):
    shutil.copy(takes / "one/0.mp4", takes / "one/copy.mp4")
    shutil.copy(takes / "two/0.mp4", takes / "one/two.mp4")
    prepared = prepare_data(takes, mouth=True)
    assert [sample.clip.name for sample in prepared.samples] == ["one/0.mp4", "one/1.mp4"]
    assert causes(prepared)["copy.mp4"] == f"a duplicate of {takes / 'one/0.mp4'}"
    assert "labelled 'one', but the same clip is 'two'" in causes(prepared)["two.mp4"]


def test_reencoded_copies_are_caught_and_real_takes_are_not(data, tmp_path):
    takes = shutil.copytree(data / "miracl/f02/hello", tmp_path / "hello")
    takes.chmod(0o700)
    write_video(takes / "again.mp4", (f.image for f in read_frames(takes / "03.mp4")), 15)
    prepared = prepare_data(tmp_path, mouth=True)
    assert causes(prepared) == {"again.mp4": f"a re-encoded duplicate of {takes / '03.mp4'}"}


def test_avletters_files_are_upright_mouths(tmp_path):
    frames = Speaker(1).say("one").frames(mouth=True, size_wh=(80, 60))
    images = np.stack([cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY) for frame in frames])
    columns = images.transpose(0, 2, 1).reshape(len(images), -1).T
    savemat(tmp_path / "A1_Ann-lips.mat", {"vid": columns.astype(float)})
    (tmp_path / "B1_Ann-lips.mat").write_bytes(b"damaged")
    prepared = prepare_data(tmp_path)
    assert np.array_equal(
        next(recording_frames(prepared.samples[0].clip.path)).image[..., 0], images[0]
    )
    assert "not an AVLetters file" in causes(prepared)["B1_Ann-lips.mat"]


def test_miracl_frames_are_read_in_order_of_number(tmp_path):
    take = tmp_path / "F01/words/08/01"
    take.mkdir(parents=True)
    frames = list(Speaker(1, size=0.5).say("stop", rest_s=0.3).frames(15, (240, 180)))
    for number, frame in enumerate(frames, start=1):
        cv2.imwrite(str(take / f"color_{number}.png"), frame.image)
        (take / f"depth_{number}.png").touch()
    read = list(recording_frames(take))
    assert all(np.array_equal(a.image, b.image) for a, b in zip(read, frames, strict=True))
    (sample,) = prepare_data(tmp_path).samples
    assert sample.clip.word == "stop"
    assert sample.track()["time_s"][-1] == pytest.approx(frames[-1].time_s)


def test_the_corpora_as_published(data):
    sentences = prepare_data(data / "originals/grid")
    letters = prepare_data(data / "originals/avletters")
    assert [s.clip.word for s in sentences.samples if s.clip.path.stem == "bbae8n"] == [
        *("bin", "blue", "at", "e", "eight", "now")
    ]
    assert [(s.clip.speaker, s.clip.word) for s in letters.samples] == [
        ("anya", "a"),
        ("anya", "e"),
    ]
    assert not sentences.skipped + letters.skipped


def test_the_command_names_scarce_words_and_writes_a_sheet(takes):
    (takes / "two").rename(takes / "<b>二")
    for take in range(2, 5):
        draw(takes / f"one/{take}.mp4", "one", take)
    sheet = takes.parent / "sheet.html"
    assert "record 5 or more of: <b>二 (1)" in run("prepare", takes, "--mouth").stdout
    summary = json.loads(run("prepare", takes, "--mouth", "--json", "--sheet", sheet).stdout)
    assert summary["words"] == {"<b>二": 1, "one": 5}
    page = sheet.read_text(encoding="utf-8")
    assert page.count("data:image/jpeg") == 6
    assert "&lt;b&gt;二" in page


def test_workers_give_the_same_tracks_without_tensorflow(takes, tmp_path):
    for take in range(2, 8):
        draw(takes / f"one/{take}.mp4", "one", take)
    code = (
        "import sys; sys.modules['tensorflow'] = None; "
        "from lipread_train.cli.main import main; main()"
    )
    shared = tmp_path / "by-workers"
    command = [sys.executable, "-c", code, "prepare", takes, "--mouth", "--cache", shared]
    subprocess.run(command, check=True, capture_output=True)
    clips = list_clips(takes).clips
    for clip in clips:
        (alone,) = prepare.prepare_clips([clip], mouth=True).samples
        twin = shared.joinpath(*alone.track_file.parts[-2:])
        assert twin.read_bytes() == alone.track_file.read_bytes()
    assert len(clips) == 9
