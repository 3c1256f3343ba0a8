import json

import pytest

from lipread import LipReader
from lipread_train.data.clips import Clip
from lipread_train.data.samples import Sample
from lipread_train.measure.comparison import networks, tables
from lipread_train.measure.comparison.baseline import check_regions
from lipread_train.measure.comparison.results import Results
from tests.train.data.helpers import draw, run

TINY = {
    "epochs": 2,
    "steps_per_epoch": 2,
    "batch_size": 4,
    "preprocessing.frames": 2,
    "preprocessing.width": 16,
    "preprocessing.height": 16,
    "architecture.width": 0.1,
    "architecture.depth": 2,
    "architecture.lstm_units": 4,
    "architecture.dense_units": 4,
}


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("takes")
    for seed, speaker in enumerate(("ann", "bo")):
        for name, word in {"one": "one", "a%7Cb": "six"}.items():
            for take in range(2):
                draw(folder / speaker / name / f"{take}.mp4", word, take, seed=2 * seed + take)
    return folder


def compare(takes, out, *options):
    settings = [f"--set={name}={value}" for name, value in TINY.items()]
    result = run("compare", takes, "--mouth", "--out", out, *settings, *options)
    assert result.exit_code == 0, result.output
    return result


def test_every_system_trains_converts_and_is_kept(takes, tmp_path, monkeypatch):
    # At full size, timing alone would take a minute and gigabytes.
    tiny = {"preprocessing": {"frames": 2, "width": 16, "height": 16}}
    tiny["architecture"] = {"width": 0.1, "depth": 1}
    monkeypatch.setattr(
        networks, "full_recipe", lambda preset: networks.choose_recipe(preset, None, 1, tiny)
    )
    first = compare(takes, tmp_path, "--table", "first")
    for system in tables.SYSTEMS.values():
        assert first.stdout.count(f"| {system.title} |") == 3
    assert "| Recall | a\\|b | one |" in (tmp_path / "tables.md").read_text()
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    for name in ("paper", "alexnet", "vgg16"):
        reading = LipReader(tmp_path / name).read(takes / "bo" / "one" / "0.mp4", mouth=True)
        assert {candidate.word for candidate in reading.candidates} == {"one", "a|b"}

    again = compare(takes, tmp_path, "--table", "first")
    assert again.stdout == first.stdout
    assert "measuring" not in again.stderr


def test_the_second_table_has_each_share_and_unseen_speakers(takes, tmp_path):
    shown = compare(takes, tmp_path, "--table", "second", "--system", "classical", "--seeds", 2)
    for row in ("80%", "70%", "60%", "50%", "Unseen speaker", "Each point's mean distance"):
        assert f"\n| {row} | " in shown.stdout
    assert "| The test clips are also trained on | " in shown.stdout
    assert "2 splits of 4 clips" in shown.stdout
    assert len(json.loads((tmp_path / "classical-unseen.json").read_text())["outcomes"]) == 2


def test_the_second_table_sets_lipread_beside_the_same_split(tmp_path):
    results = Results.from_clips(tmp_path)
    right, wrong = ({"said": "a", "right": right, "answered": True} for right in (True, False))
    splits = [[right, wrong, wrong, wrong], [right, right, wrong, wrong]]
    classical = dict.fromkeys(("outcomes", "mended"), splits)
    results.keep("classical-70", 2, lambda: classical)
    results.keep("lipread-70", 1, lambda: {"outcomes": [right] * 4, "description": "tuned"})
    text = tables.tables(results, list("aeiou"))
    assert "| 70% | 37.5% (2 splits of 4 clips: 25 to 50%) | 37.5% (2" in text
    assert "| 70% | 25.0% (1 of 4; 5 to 70%) | 100.0% (4 of 4; 51 to 100%) |" in text


def test_other_settings_or_clips_are_measured_anew(tmp_path):
    results, runs = Results.from_clips(tmp_path), iter(range(9))
    for settings, expected in (((1, 2), 0), ((1, 2), 0), ((1, 3), 1)):
        results.keep("system", settings, lambda: {"run": next(runs)})
        assert results.get("system")["run"] == expected
    other = Sample(Clip(tmp_path, "word"), "digest", tmp_path, 0, 1)
    assert Results.from_clips(tmp_path, [other]).get("system") is None


def test_a_folder_of_other_things_is_left_alone(takes):
    result = run("compare", takes, "--mouth", "--out", takes)
    assert result.exit_code == 2
    assert "is not a comparison" in result.stderr


def test_on_real_video_the_neck_hides_the_mouth(data):
    path = min((data / "grid" / "s1").glob("*.mp4"))
    held = check_regions([Sample(Clip(path, "word", "s1"), "digest", path, 1.0, 1.3)])["held"]
    assert held == {"s1": [[True, False]]}
