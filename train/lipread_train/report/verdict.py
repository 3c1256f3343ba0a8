"""Whether int8 loses accuracy, judged on the same clips as the float network."""

import math
from dataclasses import dataclass
from typing import Any

from scipy.stats import binomtest

from lipread.common.arrays import Ints

DEFAULT_MAX_DROP = 3.0
"""In points of accuracy."""
FEWEST_CLIPS = 30
_Z_95 = 1.96


@dataclass(frozen=True)
class Difference:
    """Only the clips that one network reads rightly and the other does not carry evidence."""

    lost: int
    gained: int
    count: int

    @classmethod
    def from_outcomes(cls, reference_right: Ints, right: Ints) -> "Difference":
        lost, gained = (reference_right & ~right).sum(), (right & ~reference_right).sum()
        return cls(int(lost), int(gained), len(right))

    @property
    def drop(self) -> float:
        """In points; negative for a gain."""
        return 100 * (self.lost - self.gained) / self.count

    @property
    def interval(self) -> tuple[float, float]:
        """Bonett and Price's 95% interval for paired proportions. It stays wide on few clips."""
        lost, gained = ((clips + 1) / (self.count + 2) for clips in (self.lost, self.gained))
        centre = lost - gained
        margin = _Z_95 * math.sqrt((lost + gained - centre**2) / (self.count + 2))
        return 100 * max(-1.0, centre - margin), 100 * min(1.0, centre + margin)

    @property
    def p_value(self) -> float:
        """McNemar's exact test, two-sided."""
        changed = self.lost + self.gained
        return float(binomtest(self.lost, changed).pvalue) if changed else 1.0

    def to_json(self) -> dict[str, Any]:
        return {
            "drop_points": self.drop,
            "interval_points": self.interval,
            "lost": self.lost,
            "gained": self.gained,
            "p_value": self.p_value,
        }


def judge(difference: Difference | None, max_drop: float) -> dict[str, Any]:
    """`difference` is None when there is no clip to test on."""
    if not difference:
        result = "inconclusive"
        reason = "No clip is left to test on. Use new recordings of words that the bundle knows."
    else:
        result, conclusion = _conclude(difference, max_drop)
        low, high = difference.interval
        reason = (
            f"On {difference.count} clips, the drop in accuracy from float to int8 is "
            f"{difference.drop:.1f} points (95% interval: {low:.1f} to {high:.1f}). {conclusion}"
        )
    return {
        "result": result,
        "reason": reason,
        "drop_points": difference.drop if difference else None,
        "max_drop_points": max_drop,
    }


def _conclude(difference: Difference, max_drop: float) -> tuple[str, str]:
    allowed = f"the {max_drop:g} allowed"
    if difference.drop > max_drop and difference.p_value < 0.05:
        return "fail", (
            f"That is more than {allowed}, and not by chance. "
            "Calibrate it again on typical clips with lipread-train convert."
        )
    if difference.count < FEWEST_CLIPS:
        return "inconclusive", f"That is too few clips; a verdict needs {FEWEST_CLIPS} or more."
    if difference.interval[1] > max_drop:
        return "inconclusive", f"The clips are too few to rule out more than {allowed}."
    return "pass", f"The whole interval is within {allowed}."
