"""The errors that a caller can cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class LipreadError(Exception):
    """A failure whose message is one line: the cause, and what to do about it."""


class WrongCallError(LipreadError):
    """The arguments are wrong, whatever the input holds. Commands exit with 2, not 1."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LipreadError(
            f"this needs {error.name}, which is in the '{extra}' extra; "
            f'in the lipread checkout, run: pip install ".[{extra}]"'
        ) from error
