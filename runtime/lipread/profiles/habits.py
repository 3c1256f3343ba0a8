"""What a profile gathers in use: confirmed takes, and daily counts."""

import datetime
import json
from contextlib import suppress
from typing import Any, Literal, get_args

from lipread.common.files import private_file
from lipread.profiles.store import Profile

Counted = Literal["words", "questions", "unknowns"]
COUNTED: tuple[Counted, ...] = get_args(Counted)
KEPT_DAYS = 90


class Habits:
    """Each is read afresh, so that a change from anywhere counts at once."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._counts = profile.folder / "counts.json"

    @property
    def keeps_confirmed(self) -> bool:
        """Whether a near miss that the user confirms becomes a take."""
        return self._read("habits").get("keep_confirmed") is not False

    def keep_confirmed(self, on: bool) -> None:
        with self._profile.writing():
            self._write("habits", {"keep_confirmed": on})

    @property
    def is_counting(self) -> bool:
        return self._counts.exists()

    def keep_counts(self, on: bool) -> None:
        """Turning them off deletes them."""
        with self._profile.writing():
            if on:
                self._write("counts", self._read("counts"))
            else:
                self._counts.unlink(missing_ok=True)

    def count(self, kind: Counted) -> None:
        """Only numbers are stored: no word, and no time of day."""
        with self._profile.writing():
            if self.is_counting:
                days = self.days(KEPT_DAYS)
                days[max(days)][kind] += 1
                self._write("counts", {day: row for day, row in days.items() if any(row.values())})

    def days(self, count: int) -> dict[str, dict[Counted, int]]:
        """The last `count` days by their dates, oldest first."""
        stored, today = self._read("counts"), datetime.date.today()
        dates = [str(today - datetime.timedelta(ago)) for ago in reversed(range(count))]
        return {
            date: {kind: stored.get(date, {}).get(kind, 0) for kind in COUNTED} for date in dates
        }

    def _read(self, name: str) -> dict[str, Any]:
        """A damaged file must not stop anyone from being heard."""
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self._profile.folder / f"{name}.json").read_bytes()))
        return {}

    def _write(self, name: str, content: dict[str, Any]) -> None:
        with private_file(self._profile.folder / f"{name}.json") as file:
            file.write(json.dumps(content).encode())
