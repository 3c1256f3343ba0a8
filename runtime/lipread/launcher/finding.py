"""The result of one of `doctor`'s checks."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str | None = None
