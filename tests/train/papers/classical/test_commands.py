import json

import pytest

from lipread import LipReader, LipreadError
from tests.train.data.helpers import draw, run


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classical")
    for word in ("one", "six"):
        for take in range(4):
            draw(folder / "takes" / word / f"{take}.mp4", word, take)
    options = ("--preset", "classical", "--mouth", "--set", "lip_size=true")
    result = run("fit", folder / "takes", "--out", folder / "model", *options)
    assert result.exit_code == 0, result.output
    assert "of 2;" in result.stdout
    return folder / "model"


def read(*arguments):
    result = run("classical", "--json", *arguments)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_saved_model_reads_its_takes_and_goes_on_after_a_bad_file(model):
    files = sorted((model.parent / "takes").glob("*/*.mp4"))
    status, (missing, *readings) = read("--model", model, "--mouth", "gone.mp4", *files)
    assert status == 1
    assert "no such file" in missing["error"]
    # Two of the eight were held out, and may go either way.
    assert sum(r["word"] == f.parent.name for r, f in zip(readings, files, strict=True)) >= 6


def test_it_reads_a_new_video_of_a_whole_face(model, tmp_path):
    status, (reading,) = read("--model", model, draw(tmp_path / "new.mp4", "one", 9, mouth=False))
    assert status == 0
    assert {candidate["word"] for candidate in reading["candidates"]} == {"one", "six"}


def test_a_model_of_format_1_reads_as_before(model, tmp_path):
    saved = json.loads((model / "classical.json").read_text())
    del saved["mended"]
    (tmp_path / "classical.json").write_text(json.dumps(saved | {"format_version": 1}))
    take = model.parent / "takes/one/0.mp4"
    assert read("--model", tmp_path, "--mouth", take) == read("--model", model, "--mouth", take)


def test_the_mended_reader_reads_real_vowels(data, tmp_path):
    takes = [take for vowel in "aeiou" for take in sorted(data.glob(f"avletters/*/{vowel}/*.mp4"))]
    rows = (f"{take},{take.parent.name}" for take in takes)
    (tmp_path / "m.csv").write_text("\n".join(["file,word", *rows]))
    options = ("--preset=classical-mended", "--mouth", "--test=3.mp4", "--out", tmp_path / "model")
    assert run("fit", tmp_path / "m.csv", *options).exit_code == 0
    _, readings = read("--model", tmp_path / "model", "--mouth", *takes[2::3])
    words = [reading["candidates"][0]["word"] for reading in readings]
    assert sum(w == t.parent.name for w, t in zip(words, takes[2::3], strict=True)) >= 23


def test_lipread_names_the_command_that_runs_it(model):
    with pytest.raises(LipreadError, match="lipread-train classical"):
        LipReader(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "upgrade"),
        ({"lip_size": False}, "damaged"),
        ({"mended": True}, "damaged"),
        ({"words": list("abcd")}, "damaged"),
        ({"weights": None}, "damaged"),
    ],
)
def test_a_changed_model_is_refused(model, tmp_path, change, message):
    saved = json.loads((model / "classical.json").read_text())
    (tmp_path / "classical.json").write_text(json.dumps(saved | change))
    result = run("classical", "--model", tmp_path, "any.mp4")
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [((), "not a classical model"), (("--from", "default"), "--from"), (("--set", "a=1"), "'a'")],
)
def test_wrong_calls_overwrite_nothing(model, options, message):
    takes = model.parent / "takes"
    result = run("fit", takes, "--mouth", "--preset", "classical", "--out", takes, *options)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (takes / "classical.json").exists()
