"""Each section prints its table and records the targets that it measures."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

import lipread_models
from lipread.recognise.words.bundle import NETWORK_FILE
from lipread_train.measure.speed.clips import SIZES
from lipread_train.measure.speed.probes import Figures
from lipread_train.measure.speed.session import INTERPRETERS, PYTHONS, ROOT, Session
from lipread_train.measure.tables import ms, print_table
from lipread_train.measure.timer import run_process

_MODULES = {"LiteRT": "ai_edge_litert", "tflite-runtime": "tflite_runtime"}


def _reading(
    session: Session, interpreter: str, size: str, seconds: float = 1, speaker: str = "s2"
) -> Figures:
    clip = session.clips.speech(size, seconds, speaker)
    repeats = {"4K": 3, "1080p": 5, "720p": 7}.get(size, 15)
    return session.measure(interpreter, "product.reading", clip, repeats, None)


def clips(session: Session) -> None:
    runs = {(f"1 s, {size}", "LiteRT"): _reading(session, "LiteRT", size) for size in SIZES}
    for speaker in ("s4", "s31"):
        name = f"1 s, 640x480, speaker {speaker}"
        runs[name, "LiteRT"] = _reading(session, "LiteRT", "640x480", 1, speaker)
    for name, path, repeats, end_s in (
        ("MIRACL word, 640x480, 70 px face", session.clips.small_face(), 15, None),
        ("60 s, 640x480", session.clips.long(), 1, 60),
    ):
        runs[name, "LiteRT"] = session.measure("LiteRT", "product.reading", path, repeats, end_s)
    for size in ("640x480", "1080p"):
        runs[f"1 s, {size}", "tflite-runtime"] = _reading(session, "tflite-runtime", size)
    head = ("Clip", "Interpreter", "Read", "Decoding alone", "Ratio", "Face", "Trim", "Word")
    rows = (
        (
            *(*key, ms(run["read"]), ms(run["floor"]), f"{run['read'] / run['floor']:.2f}"),
            *(ms(run[stage]) for stage in ("face", "trim", "word")),
        )
        for key, run in runs.items()
    )
    print_table(head, rows, "File to word, warm, through the Python API")
    for size, most in (("640x480", 1.6), ("1080p", 1.3)):
        run = runs[f"1 s, {size}", "LiteRT"]
        session.target(
            f"1 s at {size}, over decoding alone", run["read"] / run["floor"], "x", most=most
        )


def baseline(session: Session) -> None:
    theirs = session.measure("LiteRT", "rivals.baseline", session.clips.speech("640x480", 1))
    runs = {f"lipread, {name}": _reading(session, name, "640x480") for name in INTERPRETERS}
    rows = (
        (name, ms(run["read"]), f"{theirs['read'] / run['read']:.0f}x", f"{run['peak_mb']:,.0f} MB")
        for name, run in ({"The baseline": theirs} | runs).items()
    )
    print_table(("", "Time", "Speed", "Peak memory"), rows, "1 s at 640x480, beside the baseline")
    speed = theirs["read"] / runs["lipread, LiteRT"]["read"]
    session.target("1 s at 640x480, speed over the baseline", speed, "x", least=40)


def face(session: Session) -> None:
    clip = session.clips.speech("640x480", 3)
    runs = {f"lipread, {n}": session.measure(n, "product.face_stage", clip) for n in INTERPRETERS}
    runs["FaceMesh"] = session.measure("MediaPipe", "rivals.face_mesh", clip)
    runs["mtcnn"] = session.measure("LiteRT", "rivals.baseline", session.clips.speech("640x480", 1))
    ratios = {name: run["frame"] / runs["lipread, LiteRT"]["frame"] for name, run in runs.items()}
    rows = ((name, ms(run["frame"]), f"{ratios[name]:.1f}") for name, run in runs.items())
    print_table(("", "Per frame", "Ratio"), rows, "Face stage, 3 s at 640x480")
    session.target("Face stage, speed over FaceMesh", ratios["FaceMesh"], "x", least=3)


def pi(session: Session) -> None:
    columns = [_projection(session, interpreter) for interpreter in INTERPRETERS]
    rows = ((name, *(column[name] for column in columns)) for name in columns[0])
    print_table(("", *INTERPRETERS), rows, "Projected for a Pi 4; not measured on one")


def _projection(session: Session, interpreter: str) -> dict[str, str]:
    def load(clip: Path, loops: int) -> float:
        run = session.measure(interpreter, "product.listening", clip, loops)
        return 100 * session.on_pi4(interpreter, run["busy"], run["utterances"]) / run["video"]

    networks, clip = session.networks(interpreter), _reading(session, interpreter, "1080p", 2)
    talk = session.measure(interpreter, "product.listening", session.clips.talking(), 6)
    assert talk["utterances"], "the gate found no utterance to time"
    besides_s = clip["face"] + clip["trim"] + clip["word"]
    figures = {
        "2 s at 1080p, whole": (session.on_pi4(interpreter, clip["read"], 1), " s", 3.6),
        "2 s at 1080p, besides decoding": (session.on_pi4(interpreter, besides_s, 1), " s", 0.7),
        "Listening to speech, of one core": (load(session.clips.talking(), 6), "%", 40),
        "Listening to an empty room": (load(session.clips.room(2), 30), "%", 15),
        "Listening to people whose faces are hidden": (load(session.clips.room(30), 1), "%", None),
        "Computing after an utterance": (
            1000 * session.on_pi4(interpreter, talk["computing"], 1),
            " ms",
            75,
        ),
    }
    for name, (value, unit, most) in figures.items():
        if most:
            session.target(f"Pi 4 projection, {interpreter}. {name}", value, unit, most=most)
    return {
        "Measured here: MobileNetV1-224, float": ms(networks["float"]),
        "Measured here: MobileNetV1-224, int8": ms(networks["int8"]),
        "Measured here: the word network": ms(networks["word"]),
    } | {name: f"{value:.3g}{unit}" for name, (value, unit, _) in figures.items()}


def command(session: Session) -> None:
    clip, rows = session.clips.speech("640x480", 1), []
    for interpreter in INTERPRETERS:
        python = PYTHONS[interpreter]
        imports = ("-c", f"import numpy, cv2, {_MODULES[interpreter]}.interpreter")
        calls = (imports, ("-m", "lipread", "read", clip))
        pairs = [[run_process(python, *call) for call in calls] for _ in range(6)][1:]
        bare_s, whole_s = (median(run.wall_s for run in runs) for runs in zip(*pairs, strict=True))
        peak_mb = max(whole.peak_mb for _, whole in pairs)
        ratio = whole_s / bare_s
        rows.append((interpreter, ms(whole_s), ms(bare_s), f"{ratio:.2f}", f"{peak_mb:.0f} MB"))
        if interpreter == "LiteRT":
            session.target("lipread read, over the imports alone", ratio, "x", most=2)
            session.target("lipread read, peak memory", peak_mb, " MB", most=150)
    head = ("Interpreter", "Whole process", "Imports alone", "Ratio", "Peak memory")
    print_table(head, rows, "`lipread read`, 1 s at 640x480")

    files = [str(file) for file in session.clips.sentences("s1")[:100]]
    run = run_process(PYTHONS["LiteRT"], "-m", "lipread", "read", "--json", *files)
    assert [json.loads(line)["file"] for line in run.stdout.splitlines()] == files
    busy = run.cpu_s / run.wall_s
    row = (str(len(files)), ms(run.wall_s / len(files)), f"{busy:.2f} of {os.cpu_count()}")
    print_table(("Files", "Each", "Cores busy"), [row], "Many 3 s files in one `read`, in order")
    session.target("Many files, cores busy", busy, "", least=1.7)


def sizes(session: Session) -> None:
    model_mb = (lipread_models.DIGITS / NETWORK_FILE).stat().st_size / 1e6
    session.target("Word model on disk", model_mb, " MB", most=1.5)
    uv = shutil.which("uv") or ROOT / ".venv-uv/bin/uv"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
        [wheel] = Path(folder).glob("*.whl")
        session.target("Wheel", wheel.stat().st_size / 1e6, " MB", most=12)
