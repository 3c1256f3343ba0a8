import dataclasses
import hashlib
import json
import re
import shutil

import pytest

import lipread_models
from lipread import LipReader
from lipread_convert.words import convert_words
from lipread_train.data.prepare import prepare_data
from lipread_train.report import write_report
from lipread_train.training import bundling
from tests.conftest import ROOT
from tests.train.data.helpers import draw, run

TFLITE_PYTHON = ROOT / ".venv-tflite/bin/python"


@pytest.fixture(scope="module")
def written(takes, bundle, tmp_path_factory):
    """The command's report on the whole data set and two clips that it should not answer."""
    folder = tmp_path_factory.mktemp("report")
    data = shutil.copytree(takes, folder / "data")
    draw(data / "ann/water/1.mp4", "water")
    draw(data / "_ignore/1.mp4", "five", 77)
    other = ["--other-python", TFLITE_PYTHON] if TFLITE_PYTHON.exists() else []
    options = ["--model", bundle.folder, "--out", folder, "--mouth", "--max-drop", 15, *other]
    result = run("report", data, *options, "--json")
    assert result.exit_code == 0, result.stderr
    assert json.loads(result.stdout) == json.loads((folder / "report.json").read_text())
    return json.loads(result.stdout), (folder / "report.html").read_text(encoding="utf-8")


def test_clips_that_cannot_judge_the_bundle_are_left_out(written, split):
    assert written[0]["clips"] == {
        "tested": 36,
        "speakers": "seen",
        "left_out_as_learnt_from": len(split.train) + len(split.validation),
        "left_out_as_unknown_words": 1,
        "unknown_words": ["water"],
        "negatives": 1,
    }


def test_the_chosen_point_and_the_misread_clips_are_what_the_runtime_reads(written, bundle, split):
    report, reader = written[0], LipReader(bundle.folder)
    missed = [s for s in split.test if reader.read_utterance(s.utterance()).word != s.clip.word]
    rates, step = report["rejection"]["int8"], round(100 * bundle.thresholds.confidence)
    assert rates["misses"]["hits"] == len(missed)
    assert rates["miss_curve"][step] == pytest.approx(len(missed) / len(split.test), abs=1e-4)
    assert rates["miss_curve"] == sorted(rates["miss_curve"])
    assert list(rates["false_accepts"]) == ["negatives", "unknown words", "made-up words"]
    for curve in rates["false_accept_curves"].values():
        assert (curve[0], curve[100]) == (1, 0)
    names = {row["clip"] for row in report["misread"]}
    assert names - {"ann/water/1.mp4"} == {"_ignore/1.mp4", *(s.clip.name for s in missed)}


def test_the_cost_is_projected_for_both_boards(written, bundle):
    cost = written[0]["cost"]["word network"]
    assert cost["here_ms"] < cost["projected_ms"]["Pi 4"] < cost["projected_ms"]["Pi Zero 2 W"]
    assert cost["bytes"] == len(bundle.network)


def test_negatives_alone_get_a_report_and_crops_only_when_asked(bundle, tmp_path):
    draw(tmp_path / "_ignore/1.mp4", "five", 77)
    options = ["--model", bundle.folder, "--out", tmp_path, "--mouth", "--crops"]
    assert "negatives accepted: 100.0% (1 of 1" in run("report", tmp_path, *options).stdout
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("data:image/jpeg") == 1
    assert (tmp_path / "report.html").stat().st_mode & 0o077 == 0
    assert "base64" not in (tmp_path / "report.json").read_text()


def test_the_int8_column_is_what_the_runtime_reads(written, bundle, split):
    reader, int8 = LipReader(bundle.folder), written[0]["variants"]["int8"]
    clips = [sample.clip for sample in split.test]
    hits = sum(reader.read(c.path, mouth=True).candidates[0].word == c.word for c in clips)
    assert (int8["accuracy"]["hits"], int8["bytes"]) == (hits, len(bundle.network))
    for breakdown in ("by_word", "by_speaker"):
        assert sum(row["int8"]["hits"] for row in written[0][breakdown].values()) == hits


def test_less_precision_means_more_noise(written):
    report = written[0]
    noise = {name: variant["logit_snr_db"] for name, variant in report["variants"].items()}
    assert noise["float32"] > noise["float16"] > noise["int8"] > 10
    assert report["variants"]["float32"]["agreement"]["share"] == 1
    for name in ("depthwise_1", "bilstm", "hidden"):
        # The LSTM has a row for each kind of op in it.
        rows = [layer["snr_db"] for layer in report["layers"] if layer["layer"] == name]
        assert 15 < sum(rows) / len(rows) < 60
    trials = report["calibration_size"]["trials"]
    assert [trial["clips"] for trial in trials][:3] == [1, 5, 25]
    assert len({trial["logit_snr_db"] for trial in trials}) > 1


def test_int8_runs_on_both_interpreters(written):
    if not TFLITE_PYTHON.exists():
        pytest.skip("tflite-runtime's environment is not built; `make test` builds it")
    support = written[0]["variants"]["int8"]["interpreters"]
    assert support == {"ai_edge_litert": "runs", "tflite_runtime": "runs"}


def test_the_page_stands_alone_and_shows_no_face_path_or_markup(written, takes):
    report, page = written
    links = re.findall(r'(?:src|href)="([^,"]*)', page)
    assert sorted(links) == ["data:"] + ["data:image/svg+xml;base64"] * 4
    assert str(takes.parent) not in page + json.dumps(report)
    assert "&lt;i&gt;六" in page
    assert "<i>" not in page
    assert report["verdict"]["reason"] in page


def test_a_badly_calibrated_model_fails_max_drop(takes, bundle, split, tmp_path):
    recipe = bundling.recipe_of(bundle)
    faint = [values / 200 for values in bundling.network_inputs(split.train[:5], recipe)]
    network = convert_words(
        bundling.export_form(bundling.load_network(bundle), recipe), "int8", faint
    )
    folder = shutil.copytree(bundle.folder, tmp_path / "bad")
    dataclasses.replace(bundle, folder=folder, network=network).write()
    # Test clips alone, as in a user's CI, so the study has to borrow some to calibrate with.
    rows = [f"{sample.clip.path},{sample.clip.word},cy" for sample in split.test]
    (tmp_path / "test.csv").write_text("\n".join(["file,word,speaker", *rows]), encoding="utf-8")

    options = ["--model", folder, "--out", tmp_path, "--mouth", "--max-drop", 15]
    result = run("report", tmp_path / "test.csv", *options)
    assert result.exit_code == 1
    assert "Verdict: fail" in result.stdout
    assert "more than --max-drop 15" in result.stderr
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["clips"]["speakers"] == "unseen"
    assert len(report["changed"]) >= report["variants"]["int8"]["difference"]["lost"] > 0
    largest = report["calibration_size"]["trials"][-1]
    assert largest["clips"] + largest["accuracy"]["count"] == len(split.test)
    assert largest["logit_snr_db"] > report["calibration_size"]["bundle"]["logit_snr_db"] + 6


def test_training_clips_alone_are_inconclusive_and_fail_max_drop(bundle, split, tmp_path):
    (tmp_path / "one").mkdir()
    shutil.copy(split.train[0].clip.path, tmp_path / "one/renamed.mp4")
    options = [tmp_path, "--model", bundle.folder, "--out", tmp_path, "--mouth"]
    assert "Verdict: inconclusive" in run("report", *options).stdout
    assert "Left out: 1 clips" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert run("report", *options, "--max-drop", 5).exit_code == 1


@pytest.mark.parametrize(
    ("option", "value", "status"), [("--max-drop", "nan", 2), ("--other-python", "no-python", 1)]
)
def test_wrong_options_are_refused(takes, tmp_path, option, value, status):
    result = run("report", takes, "--mouth", "--out", tmp_path, option, value)
    assert (result.exit_code, list(tmp_path.iterdir())) == (status, [])


def test_the_face_stage_is_compared_in_float_and_int8(bundle, tmp_path):
    for seed in range(3):
        draw(tmp_path / f"water/{seed}.mp4", "water", seed=seed, mouth=False)
    report = write_report(bundle, prepare_data(tmp_path).samples, tmp_path, mouth=False)
    faces = report["face_stage"]
    assert faces["recordings"] == 2
    assert faces["float"]["frames_with_a_face"]["share"] == 1
    assert 0 < faces["landmark_shift"] < 0.1
    assert 0 < faces["float"]["jitter"] < faces["int8"]["jitter"]
    assert "no independent check" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_matching_encoder_is_judged_on_taught_words(bundle, split, tmp_path):
    takes = [s for s in split.train if s.clip.speaker == "ann" and s.clip.path.stem < "06"]
    report = write_report(bundle, [], tmp_path, mouth=True, takes=takes)
    matching, untaught = (
        report["matching"],
        report["matching"]["rejection"]["int8"]["false_accepts"],
    )
    assert matching["accuracy"]["int8"]["share"] == 1
    assert 6 + matching["accuracy"]["int8"]["count"] + untaught["untaught words"]["count"] == len(
        takes
    )
    assert 0 < matching["confidence_shift"]["mean"] < 0.1
    assert list(report["cost"]) == ["word network", "matching encoder"]
    assert "The matching encoder" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_shipped_report_is_of_the_shipped_networks():
    report = json.loads((lipread_models.DIGITS / "report.json").read_text())
    files = {
        "model": lipread_models.DIGITS / "model.int8.tflite",
        "chain": lipread_models.DIGITS / "chain.int8.tflite",
        "matching": lipread_models.MATCHING / "encoder.int8.tflite",
    }
    for section, file in files.items():
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        assert report[section]["network_sha256"] == digest, "run `make report`"
