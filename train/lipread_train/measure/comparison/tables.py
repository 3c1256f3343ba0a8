"""The papers' tables as Markdown, with the published figures beside the measured ones."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lipread_train.measure.comparison.results import Outcome, Result, Results
from lipread_train.measure.comparison.shares import SHARES, UNSEEN
from lipread_train.measure.tables import ms, table_lines
from lipread_train.statistics import Proportion

_NONE = "-"


class System(NamedTuple):
    """The figures are the first paper's, on its own data and its Raspberry Pi 4."""

    title: str
    accuracy: str = _NONE
    time: str = _NONE
    parameters: str = _NONE


SYSTEMS = {
    "alexnet": System("AlexNet + BiLSTM", "85.7%", "10.0 s", "61 M"),
    "vgg16": System("VGG16 + attention LSTM", "88.2%", "16.3 s", "139 M"),
    "paper": System("MobileNet + LSTM", "86.5%", "7.3 s", "5.2 M"),
    "classical": System("SURF + HOG"),
    "lipread": System("lipread"),
}
_PUBLISHED_BY_SHARE = {"80": "96.4%", "70": "97.6%", "60": "98.2%", "50": "97.1%"}


def finished_systems(results: Results) -> dict[str, Result]:
    return {
        name: (results.get(f"{name}-full-size") or {}) | result
        for name in SYSTEMS
        if (result := results.get(name))
    }


def tables(results: Results, words: Sequence[str]) -> str:
    sections = [f"Chance is {1 / len(words):.1%}."]
    if systems := finished_systems(results):
        sections += _first_paper(systems, words)
    if regions := results.get("regions"):
        sections += _regions(regions["held"])
    sections += _second_paper(results)
    if tried := results.get("readings"):
        rows = ([name, f"{share:.0%}"] for name, share in tried["readings"].items())
        heading = ["Reading", f"{SHARES[0]}% trained on"]
        sections += ["## Other readings of the second paper", _table(heading, rows)]
    if stages := _stage_columns(results):
        sections += _stages(stages)
    return "\n\n".join(sections) + "\n"


def _first_paper(systems: dict[str, Result], words: Sequence[str]) -> Iterator[str]:
    accuracy_rows, size_rows, recall_rows = [], [], []
    for name, result in systems.items():
        system, outcomes = SYSTEMS[name], result["outcomes"]
        in_float = Proportion.from_outcomes(result.get("float_right", ()))
        accuracy_rows.append(
            [
                *(system.title, result["description"], _accuracy(outcomes)),
                f"{in_float.share:.1%}" if in_float.count else _NONE,
                *(_share(outcomes, "answered"), system.accuracy),
            ]
        )
        size_rows.append(
            [
                *(system.title, f"{result['parameters'] / 1e6:.3g} M", system.parameters),
                *(_ms(result.get("network_s")), _ms(result["file_to_word_s"]), system.time),
            ]
        )
        recalls = (_accuracy(o for o in outcomes if o["said"] == word) for word in words)
        recall_rows.append([system.title, *(f"{p.hits}/{p.count}" for p in recalls)])
    yield "## The first paper's table"
    yield _table(
        ["System", "Trained as", "Accuracy", "In float", "Answered", "Published"], accuracy_rows
    )
    sizes = ["Parameters, full size", "Published", "Float network, full size"]
    yield _table(["System", *sizes, "File to word, as trained", "Published, Pi 4"], size_rows)
    yield _table(["Recall", *words], recall_rows)


def _regions(held: dict[str, list[list[bool]]]) -> Iterator[str]:
    rows = []
    for column, title in enumerate(("Neck cut off", "All of the skin")):
        outcomes = [[clip[column] for clip in clips] for clips in held.values()]
        overall = Proportion.from_outcomes(outcome for own in outcomes for outcome in own)
        rows.append([title, overall, *(f"{sum(own)}/{len(own)}" for own in outcomes)])
    yield "## How often the ellipse's lower third holds MTCNN's mouth corners"
    yield _table(["Ellipse from", "All", *held], rows)


def _second_paper(results: Results) -> Iterator[str]:
    classical_rows, default_rows = [], []
    for row in [*map(str, SHARES), UNSEEN]:
        title = "Unseen speaker" if row == UNSEEN else f"{row}%"
        if classical := results.get(f"classical-{row}"):
            both = (_over_splits(classical[key], row == UNSEEN) for key in ("outcomes", "mended"))
            classical_rows.append([title, *both, _PUBLISHED_BY_SHARE.get(row, _NONE)])
        if default := results.get(f"lipread-{row}"):
            same_split = _accuracy(classical["outcomes"][0]) if classical else _NONE
            outcomes = default["outcomes"]
            figures = _accuracy(outcomes), _share(outcomes, "answered"), default["description"]
            default_rows.append([title, same_split, *figures])
    if classical_rows or default_rows:
        yield "## The second paper's table"
    if classical_rows:
        yield _table(["Trained on", "SURF + HOG", "Mended", "Published"], classical_rows)
    if default_rows:
        yield "On the first split of each row:"
        heading = ["Trained on", "SURF + HOG", "lipread", "Answered", "lipread trained as"]
        yield _table(heading, default_rows)


def _over_splits(splits: Sequence[Sequence[Outcome]], are_disjoint: bool) -> str:
    accuracy = _accuracy(outcome for split in splits for outcome in split)
    if are_disjoint:
        return str(accuracy)
    # Seeds test the same clips again, so an interval of their sum would be too narrow.
    shares = [_accuracy(split).share for split in splits]
    return (
        f"{accuracy.share:.1%} ({len(splits)} splits of {len(splits[0])} clips: "
        f"{100 * min(shares):.0f} to {max(shares):.0%})"
    )


def _stage_columns(results: Results) -> dict[str, Result]:
    names = {"First table's split": "classical", "80% trained on": "classical-80"}
    names["Unseen speaker"] = f"classical-{UNSEEN}"
    return {title: found["stages"] for title, name in names.items() if (found := results.get(name))}


def _stages(columns: dict[str, Result]) -> Iterator[str]:
    stages = next(iter(columns.values()))
    rows = [[stage, *(f"{column[stage]:.0%}" for column in columns.values())] for stage in stages]
    yield "## Where the classical reader loses the signal"
    yield _table(["A linear classifier on", *columns], rows)


def _accuracy(outcomes: Iterable[Outcome]) -> Proportion:
    return Proportion.from_outcomes(outcome["right"] for outcome in outcomes)


def _share(outcomes: Iterable[Outcome], name: str) -> str:
    return f"{Proportion.from_outcomes(outcome[name] for outcome in outcomes).share:.0%}"


def _ms(seconds: float | None) -> str:
    return _NONE if seconds is None else ms(seconds)


def _table(heading: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(table_lines(heading, rows))
