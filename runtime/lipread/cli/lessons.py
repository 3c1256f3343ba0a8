"""A lesson and its check, as a terminal shows them."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import PurePath

import click

from lipread.cli import common
from lipread.common.errors import LipreadError
from lipread.common.words import printable
from lipread.conversation.framing import WHICH_FACE
from lipread.conversation.lesson import Lesson
from lipread.conversation.prompts import DEFAULT_TAKES, MAX_TAKES_A_WORD
from lipread.face.seen import Box
from lipread.pipeline import Moment, Pipeline
from lipread.profiles.check import Check, WordCheck
from lipread.profiles.names import checked_word
from lipread.segment.gate import DEFAULT_PAUSE_S
from lipread.segment.utterance import Utterance
from lipread.video.frames import VIDEO_SUFFIXES

_ADVICE_AFTER_S = 1.0
_PHOTO_KNOWN_S = 7.0
"""By then, a face that never moves has ceased to count."""

source_option = click.option(
    "--source",
    metavar="SOURCE",
    help="A camera, picam, a stream's URL, or a video in which the words are said in turn.",
)
takes_option = click.option(
    "--takes",
    type=click.IntRange(1, MAX_TAKES_A_WORD),
    metavar="N",
    help=f"How often to ask for each word. Default: {DEFAULT_TAKES}.",
)
pause_option = click.option(
    "--pause",
    type=float,
    default=DEFAULT_PAUSE_S,
    show_default=True,
    metavar="S",
    help="How long the mouth must rest to end a word, in seconds.",
)


def checked_words(words: Sequence[str]) -> list[str]:
    for word in words:
        if PurePath(word).suffix.lower() in VIDEO_SUFFIXES:
            raise click.UsageError(f"{word!r} is a video, not a word; put --source before it")
    return [checked_word(word) for word in words]


def tell(text: str) -> None:
    """Prompts and progress go to standard error, which leaves standard output to the result."""
    click.echo(printable(text), err=True)


def tell_take(number: int, count: int, word: str | None, utterance: Utterance) -> None:
    tell(f"[{number}/{count}] {utterance.start_s:.1f} s: {word or 'something to ignore'}")


def give_lesson(lesson: Lesson, moments: Iterable[Moment], watcher: Pipeline) -> None:
    """To someone in front of a camera. The `moments` are the `watcher`'s."""
    told: list[str] = []
    advice, advise_at_s, manner = None, None, None
    for number, moment in enumerate(moments):
        if number == 0:
            tell("Mouth each prompt once, then keep your lips still until the next appears.")
            _prompt(lesson)
        attempt = lesson.step(moment)
        if lesson.finished:
            return
        watcher.expect(lesson.expected)
        if attempt and attempt.problem:
            tell(f"    Once more: {attempt.problem}.")
        if attempt and attempt.resembles:
            tell("    If the next try looks the same, it is kept.")
        if lesson.manner != manner and lesson.prompt is not None:
            manner = lesson.manner
            tell(f"Now {manner}, if you can." if manner else "Now as usual.")
        if attempt:
            _prompt(lesson)
        if lesson.framing.advice != advice:
            advice = lesson.framing.advice
            wait_s = _PHOTO_KNOWN_S if advice == WHICH_FACE else _ADVICE_AFTER_S
            advise_at_s = moment.frame.time_s + wait_s
        if advice and advise_at_s is not None and moment.frame.time_s >= advise_at_s:
            tell(f"    Waiting: {advice}.")
            advise_at_s = None
            if advice == WHICH_FACE:
                watcher.follow(_ask_which_face(moment))
                advice = None
                _prompt(lesson)
        for trouble in map(str, moment.troubles):
            if trouble not in told:
                told.append(trouble)
                tell(f"    {trouble}")
    raise LipreadError(
        f"the video ended after {lesson.done} of {lesson.total} takes, which are kept"
    )


def several_faces(moment: Moment) -> LipreadError:
    options = " or ".join(f"--region {box}" for box in _rivals(moment).values())
    return LipreadError(f"several people are in view; from left to right, give {options}")


def _rivals(moment: Moment) -> dict[int, Box]:
    boxes = {face.id: face.box(moment.frame.image.shape) for face in moment.faces if face.rival}
    return dict(sorted(boxes.items(), key=lambda item: item[1].left))


def _ask_which_face(moment: Moment) -> int:
    if not sys.stdin.isatty():
        raise several_faces(moment)
    faces = list(_rivals(moment))
    question = "Whose lesson is it? Count the faces from the left, as the camera sees them"
    return faces[click.prompt(question, type=click.IntRange(1, len(faces)), err=True) - 1]


def _prompt(lesson: Lesson) -> None:
    wanted = "Do something to ignore: yawn, chew or smile"
    if lesson.prompt is not None:
        wanted = f"Say: {click.style(printable(lesson.prompt), bold=True)}"
    click.echo(f"[{lesson.done + 1}/{lesson.total}] {wanted}", err=True)


def show_check(name: str, check: Check, *, as_json: bool) -> None:
    if as_json:
        common.echo_json({"profile": name} | check.to_json())
        return
    lines = [f"Profile {name}: each take, read against all the others"]
    if not check.words:
        lines = [f"Profile {name} has no words yet."]
    width = max((len(word.word) for word in check.words), default=0)
    lines += [f"  {word.word:<{width}}  {_verdict(word)}" for word in check.words]
    if check.ignored:
        lines.append(f"Examples of what to ignore: {check.ignored}")
    lines += [
        f'"{one}" and "{other}" look alike: make one a longer phrase.' for one, other in check.alike
    ]
    lines += [
        f'Take {number} of "{word.word}" looks like "{other}". If it was, delete it with '
        f"`lipread profile forget --take {number}`."
        for word in check.words
        for number, other in word.odd
    ]
    if any(word.verdict != "reliable" for word in check.words):
        lines.append("More takes make a word more reliable: run `lipread teach` with it again.")
    for line in lines:
        click.echo(printable(line))


def _verdict(word: WordCheck) -> str:
    if word.verdict == "unchecked":
        return "unchecked   1 take; the check needs 2"
    missed = f"; missed take {', '.join(map(str, word.missed))}" if word.missed else ""
    return f"{word.verdict:<10}  {word.right} of {word.takes} right{missed}"
