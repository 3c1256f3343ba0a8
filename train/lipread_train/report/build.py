"""Put the report together, and write it as JSON and as a page."""

import hashlib
import importlib.metadata
import json
import platform
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lipread.common.files import draft_of
from lipread.common.tflite import interpreter_name
from lipread.recognise.words.bundle import Bundle
from lipread_train.data.samples import Sample
from lipread_train.data.sheet import strip_jpeg
from lipread_train.report.interpreters import OtherPython
from lipread_train.report.verdict import DEFAULT_MAX_DROP, judge
from lipread_train.statistics import Proportion

FORMAT_VERSION = 1
PAGE_FILE, JSON_FILE = "report.html", "report.json"


def write_report(
    bundle: Bundle,
    samples: Sequence[Sample],
    out: Path,
    *,
    mouth: bool,
    max_drop: float = DEFAULT_MAX_DROP,
    other_python: str | None = None,
    crops: bool = False,
    takes: Sequence[Sample] = (),
) -> dict[str, Any]:
    """`samples` is the whole data set, with its negatives; what cannot judge is left out here.

    With `crops`, the page shows the misread clips' mouths, and only its owner can read it.
    With `takes` to teach and read, the matching encoder is judged too.
    """
    other = OtherPython.find(other_python)
    out.mkdir(parents=True, exist_ok=True)

    # These import TensorFlow, which a wrong argument should not have to wait for.
    from lipread_train.report.chain import compare_chains
    from lipread_train.report.cost import network_cost
    from lipread_train.report.face_stage import compare_face_stages
    from lipread_train.report.matching import compare_encoders
    from lipread_train.report.page import report_page
    from lipread_train.report.rejection import compare_thresholds
    from lipread_train.report.selection import Selection
    from lipread_train.report.word_stage import compare_word_stages

    selection = Selection.from_samples(bundle, samples)
    words = compare_word_stages(bundle, selection, other) if selection.test else None
    has_clips = selection.test or selection.unknown or selection.negatives
    rejection = compare_thresholds(bundle, selection) if has_clips else None
    report: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "verdict": judge(words.difference if words else None, max_drop),
        "model": {
            "name": bundle.folder.resolve().name,
            "network_sha256": hashlib.sha256(bundle.network).hexdigest(),
            "words": bundle.words,
            "active": bundle.active,
            "threshold": bundle.thresholds.confidence,
        },
        "clips": selection.to_json(),
        **(rejection.sections if rejection else {}),
        "cost": {"word network": network_cost(bundle.network)},
        **(words.sections if words else {}),
        "history": bundle.training.get("history", []),
        "face_stage": None if mouth else compare_face_stages(samples),
        "machine": _machine(),
    }
    if bundle.chain and selection.test:
        chain = report["chain"] = compare_chains(bundle, selection.test, max_drop)
        report["cost"]["chain network"] = chain.pop("cost")
    if takes:
        matching = report["matching"] = compare_encoders(takes)
        report["cost"]["matching encoder"] = matching.pop("cost")
    text = json.dumps(report, indent=1)
    # The page is made from the JSON itself, so it can show no figure that the JSON lacks.
    stored: dict[str, Any] = json.loads(text)
    strips = list(map(strip_jpeg, rejection.misread)) if crops and rejection else []
    page = report_page(stored, strips)
    (out / JSON_FILE).write_text(text + "\n")
    with draft_of(out / PAGE_FILE) as draft:
        draft.touch(mode=0o600 if strips else 0o666)
        draft.write_bytes(page)
    return stored


def summary(report: dict[str, Any]) -> str:
    """The verdict and its grounds, for a terminal."""
    verdict, clips = report["verdict"], report["clips"]
    lines = [f"Verdict: {verdict['result']}. {verdict['reason']}"]
    for name, variant in report.get("variants", {}).items():
        lines.append(f"  {name:8} {Proportion.from_json(variant['accuracy'])}")
    if clips["tested"]:
        lines.append(f"The test's speakers are {clips['speakers']}.")
    if rates := report.get("rejection", {}).get("int8"):
        lines.append(f"At the threshold of {report['model']['threshold']:.0%}, in int8:")
        lines.append(f"  missed: {Proportion.from_json(rates['misses'])}")
        for kind, rate in rates["false_accepts"].items():
            lines.append(f"  {kind} accepted: {Proportion.from_json(rate)}")
    for key, name in (("chain", "chain network"), ("matching", "matching encoder")):
        if section := report.get(key):
            lines.append("The {}: {result}. {reason}".format(name, **section["verdict"]))
    for name, cost in report["cost"].items():
        times = ", ".join(f"{ms:.0f} ms on a {board}" for board, ms in cost["projected_ms"].items())
        lines.append(f"The {name}, projected: {times}.")
    lines.append(
        f"Left out of the accuracy: {clips['left_out_as_learnt_from']} clips that the bundle has "
        f"learnt from, and {clips['left_out_as_unknown_words']} of words that it does not know."
    )
    return "\n".join(lines)


def _machine() -> dict[str, str]:
    interpreter = interpreter_name()
    return {
        "processor": platform.machine(),
        "interpreter": f"{interpreter} {importlib.metadata.version(interpreter)}",
        "lipread": importlib.metadata.version("lipread"),
    }
