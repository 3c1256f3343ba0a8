"""Decide what each row of each table needs, and measure what is not yet kept."""

import functools
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lipread.recognise.words.bundle import Bundle
from lipread_train.data.provenance import Provenance
from lipread_train.data.recordings import is_mouth_only
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split
from lipread_train.measure.comparison.results import Result, Results
from lipread_train.measure.comparison.shares import SHARES, share_splits
from lipread_train.training.presets import PRESETS

if TYPE_CHECKING:
    from lipread_train.papers.classical.model import Traces


@dataclass(frozen=True)
class Comparison:
    """Imports wait until a system is measured: one needs TensorFlow, another an extra."""

    samples: Sequence[Sample]
    split: Split
    results: Results
    mouth: bool
    changes: dict[str, Any]
    """To the recipe of every network that is trained."""
    choose_base: Callable[[Split], Bundle | None]
    """What lipread's default fine-tunes."""

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(sample.clip.word for sample in self.samples))

    def first_table(self, systems: Sequence[str], *, full_size: bool) -> None:
        for system in systems:
            if system == "classical":
                self.results.keep(system, {}, self._classical)
                if not (self.mouth or any(is_mouth_only(s.clip.path) for s in self.samples)):
                    self.results.keep("regions", {}, self._regions)
            elif system == "lipread":
                self.results.keep(system, self._default_settings, self._default)
            else:
                preset = system if full_size else f"{system}-small"
                size = functools.partial(self._full_size, system)
                self.results.keep(f"{system}-full-size", {}, size)
                settings = [_given(PRESETS[preset]), self.changes]
                self.results.keep(system, settings, functools.partial(self._paper, system, preset))

    def second_table(self, systems: Sequence[str], seeds: int) -> None:
        for row, splits in share_splits(self.samples, seeds).items():
            if "classical" in systems:
                measure = functools.partial(self._classical_on, splits)
                self.results.keep(f"classical-{row}", len(splits), measure)
                if row == str(SHARES[0]):
                    measure = functools.partial(self._readings, splits)
                    self.results.keep("readings", len(splits), measure)
            if "lipread" in systems:
                # A fit takes minutes, so it gets one split of each row.
                measure = functools.partial(self._default_on, splits[0], f"lipread-{row}")
                self.results.keep(f"lipread-{row}", self._default_settings, measure)

    @functools.cached_property
    def _traces(self) -> "Traces":
        from lipread_train.papers.classical.clips import trace_samples

        return trace_samples(self.samples, mouth=self.mouth)

    @functools.cached_property
    def _default_settings(self) -> list[Any]:
        return [hashlib.sha256(Bundle.from_folder().network).hexdigest(), self.changes]

    def _classical(self) -> Result:
        from lipread_train.measure.comparison import baseline

        out = self.results.folder / "classical"
        return baseline.measure(self.split, self._traces, out, self.mouth)

    def _classical_on(self, splits: Sequence[Split]) -> Result:
        from lipread_train.measure.comparison import baseline

        return baseline.measure_splits(splits, self._traces)

    def _readings(self, splits: Sequence[Split]) -> Result:
        from lipread_train.measure.comparison.readings import try_readings

        return {"readings": try_readings(splits, self._traces)}

    def _regions(self) -> Result:
        from lipread_train.measure.comparison import baseline

        return baseline.check_regions(self.samples)

    def _full_size(self, system: str) -> Result:
        from lipread_train.measure.comparison import networks

        return networks.size_and_time(networks.full_recipe(system), len(self.words))

    def _paper(self, system: str, preset: str) -> Result:
        from lipread_train.measure.comparison import networks

        bundle, result = networks.train(
            preset, self.split, self.results.folder / system, self.changes
        )
        return result | networks.measure(bundle, self.split.test, self.words, self.mouth)

    def _default(self) -> Result:
        from lipread_train.measure.comparison import networks
        from lipread_train.training.bundling import recipe_of

        bundle = Bundle.from_folder()
        if self._is_trained_on_split(bundle):
            result = {"description": f"the shipped model: {networks.describe(bundle)}"}
        else:
            bundle, result = self._fit_default(self.split, "lipread")
        result |= networks.size_and_time(recipe_of(bundle), len(bundle.words))
        return result | networks.measure(bundle, self.split.test, self.words, self.mouth)

    def _default_on(self, split: Split, name: str) -> Result:
        from lipread_train.measure.comparison import networks

        bundle, result = self._fit_default(split, name)
        return result | {"outcomes": networks.read_clips(bundle, split.test, self.words)}

    def _fit_default(self, split: Split, name: str) -> tuple[Bundle, Result]:
        from lipread_train.measure.comparison import networks

        base = None if "architecture" in self.changes else self.choose_base(split)
        return networks.train("default", split, self.results.folder / name, self.changes, base)

    def _is_trained_on_split(self, bundle: Bundle) -> bool:
        provenance = Provenance.from_bundle(bundle)
        return (
            set(self.words) <= set(bundle.words)
            and any(map(provenance.was_trained_on, self.split.train))
            and not any(map(provenance.has_seen, self.split.test))
        )


def _given(preset: dict[str, Any]) -> dict[str, Any]:
    """Without the augmentations that are off, so that adding one to lipread retrains nothing."""
    return preset | {"augmentation": {k: v for k, v in preset["augmentation"].items() if v}}
