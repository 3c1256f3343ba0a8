import dataclasses
import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import tensorflow as tf
from click.testing import CliRunner

from lipread import LipReader, LipreadError
from lipread.drawn import Speaker
from lipread.recognise.words.bundle import NETWORK_FILE, Bundle
from lipread.recognise.words.network import WordNetwork
from lipread_convert.checks import check_full_int8
from lipread_convert.words import convert_words
from lipread_train.cli.main import main
from lipread_train.training import bundling
from lipread_train.training.optimise import look_loss
from tests.conftest import RELEASED
from tests.train.training.conftest import OTHER_WORDS, WORDS

QUICK = ("--no-report", "--threshold=0.6")
TINY = [
    f"--set={setting}"
    for setting in (
        "architecture.width=0.25",
        "architecture.depth=2",
        "architecture.lstm_units=8",
        "preprocessing.frames=4",
        "steps_per_epoch=10",
        "batch_size=8",
    )
]


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def fitted(mouths, tmp_path_factory):
    out = tmp_path_factory.mktemp("fitted") / "bundle"
    result = run("fit", mouths, "--out", out, "--mouth", "--epochs=3", "--hold-out=speaker2")
    assert result.exit_code == 0, result.output
    return out, result.output


def test_fit_goes_from_videos_to_a_bundle_that_reads_a_new_speaker(fitted, tmp_path):
    out, output = fitted
    assert "fine-tuning" in output
    assert "Accuracy on unseen speakers" in output
    assert "false accepts, of negatives" in output and "cross-validated" in output
    assert Bundle.from_folder(out).words == WORDS
    assert (out / "report.html").is_file()
    assert json.loads((out / "report.json").read_text())
    reader = LipReader(out)
    for word in WORDS:
        video = Speaker(2).say(word, take=9).write(tmp_path / "take.mp4", mouth=True)
        assert reader.read(video, mouth=True).candidates[0].word == word


def test_evaluate_leaves_out_what_was_learnt(fitted, mouths):
    result = run("evaluate", mouths, "--model", fitted[0], "--mouth", "--json")
    figures = json.loads(result.stdout)
    assert (figures["clips"], figures["left_out"]) == (12, 33)
    assert figures["negatives_accepted"]["count"] == 1
    assert list(figures["speakers"]) == ["unseen"]


def test_it_keeps_quiet_at_what_it_was_told_to_ignore(fitted, tmp_path):
    reader = LipReader(fitted[0])
    for word in OTHER_WORDS:
        video = Speaker(0).say(word, take=20).write(tmp_path / "take.mp4", mouth=True)
        assert reader.read(video, mouth=True).word is None


def test_convert_rebuilds_a_lost_network_that_agrees_with_keras(fitted, samples, tmp_path):
    copy = shutil.copytree(fitted[0], tmp_path / "copy")
    (copy / NETWORK_FILE).unlink()
    assert run("convert", copy).exit_code == 0
    bundle = Bundle.from_folder(copy)
    check_full_int8(bundle.network)
    inputs = bundling.network_inputs(samples, bundling.recipe_of(bundle))
    in_float = np.array(bundling.load_network(bundle)(np.array(inputs))["logits"])
    in_int8 = np.array([WordNetwork(bundle).run(clip).logits for clip in inputs])
    assert np.abs(in_float - in_int8).mean() < 0.2


def test_a_bundle_of_format_1_keeps_its_weights_and_can_be_fine_tuned(mouths, samples, tmp_path):
    released = Bundle.from_folder(RELEASED / "bundle-1")
    copy = shutil.copytree(released.folder, tmp_path / "copy")
    inputs = bundling.network_inputs(samples, bundling.recipe_of(released))
    in_float = np.array(bundling.load_network(released)(np.array(inputs))["logits"])
    in_int8 = np.array([WordNetwork(released)(sample.utterance()).logits for sample in samples])
    assert np.abs(in_float - in_int8).mean() < 0.2
    options = ("--mouth", "--epochs=1", *QUICK)
    assert run("fit", mouths, "--from", copy, "--out", copy, *options).exit_code == 0
    assert Bundle.from_folder(copy).preprocessing == released.preprocessing


def test_a_graph_with_float_tensors_is_refused(fitted):
    bundle = Bundle.from_folder(fitted[0])
    exported = bundling.export_form(bundling.load_network(bundle), bundling.recipe_of(bundle))
    with pytest.raises(LipreadError, match="float tensors"):
        check_full_int8(convert_words(exported, "float32"))


def test_the_shipped_network_is_small_and_all_int8():
    bundle = Bundle.from_folder()
    check_full_int8(bundle.network)
    assert bundling.load_network(bundle).count_params() <= 1_000_000
    assert len(bundle.network) <= 1_500_000


def test_a_killed_run_resumes_to_the_same_result(mouths, tmp_path):
    def arguments(out):
        return ["fit", mouths, "--out", out, "--mouth", *QUICK, "--epochs=8", *TINY]

    whole, killed = tmp_path / "whole", tmp_path / "killed"
    assert run(*arguments(whole)).exit_code == 0
    shutil.copytree(whole, killed)
    program = "from lipread_train.cli.main import main; main()"
    with subprocess.Popen([sys.executable, "-c", program, *arguments(killed)]) as process:
        saved = ["killed", "killed.checkpoint", "whole"]
        while process.poll() is None and sorted(p.name for p in tmp_path.iterdir()) != saved:
            time.sleep(0.01)
        process.kill()
    assert Bundle.from_folder(killed).network == Bundle.from_folder(whole).network

    result = run(*arguments(killed))
    assert "Resuming after epoch" in result.output
    losses = [
        [epoch["loss"] for epoch in Bundle.from_folder(out).training["history"]]
        for out in (whole, killed)
    ]
    assert losses[0] == pytest.approx(losses[1], abs=0.02)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["killed", "whole"]


def test_training_spreads_over_two_devices(mouths, tmp_path):
    program = """
import sys
from pathlib import Path
import lipread_train
import tensorflow as tf
cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
from lipread_train.data.prepare import prepare_data
from lipread_train.data.splits import split_samples
from lipread_train.training.fitting import fit_bundle
from lipread_train.training.recipe import Recipe
recipe = Recipe.from_json({
    "architecture": {"width": 0.25, "depth": 2, "lstm_units": 8}, "preprocessing": {"frames": 4},
    "epochs": 3, "steps_per_epoch": 30, "batch_size": 16,
})
split = split_samples(prepare_data(Path(sys.argv[1]), mouth=True).samples)
fit_bundle(split, recipe, Path(sys.argv[2]), devices=["CPU:0", "CPU:1"])
"""
    subprocess.run([sys.executable, "-c", program, mouths, tmp_path / "out"], check=True)
    history = Bundle.from_folder(tmp_path / "out").training["history"]
    assert history[-1]["loss"] < history[0]["loss"]


def test_a_folder_that_is_not_a_bundle_is_left_alone(mouths, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    result = run("fit", mouths, "--out", tmp_path, "--mouth")
    assert result.exit_code == 2
    assert "is not a bundle" in result.output
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_failure_while_replacing_leaves_the_old_bundle(fitted, tmp_path):
    copy = shutil.copytree(fitted[0], tmp_path / "copy")
    before = Bundle.from_folder(copy)
    with pytest.raises(OSError, match="full"), bundling.replacing(copy) as draft:
        dataclasses.replace(before, folder=draft, network=b"half").write()
        raise OSError("the disk is full")
    assert Bundle.from_folder(copy) == before
    assert list(tmp_path.iterdir()) == [copy]


def test_frames_whose_sound_is_unknown_teach_nothing():
    logits = tf.Variable([[1.0, 2.0, 3.0], [1.0, 2.0, 3.0]])
    with tf.GradientTape() as tape:
        loss = look_loss(tf.constant([[0.0, 0.0, 0.0], [0.0, 1.0, 0.0]]), logits)
    unknown, known = tape.gradient(loss, logits).numpy()
    assert not unknown.any()
    assert known[1] < 0 < known[0]


def test_fine_tuning_learns_a_real_speakers_words(data, tmp_path):
    takes = data / "miracl" / "m01"
    options = "--mouth", "--epochs=6", "--test=?[05].mp4", *QUICK
    assert run("fit", takes, "--out", tmp_path / "bundle", *options).exit_code == 0
    reader, tested = LipReader(tmp_path / "bundle"), sorted(takes.glob("*/?[05].mp4"))
    right = [reader.read(t, mouth=True).candidates[0].word == t.parent.name for t in tested]
    assert len(right) == 20 and sum(right) >= 16
