"""A lesson from a video, which cannot see the prompts or be asked again."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from lipread.cli.lessons import several_faces, tell
from lipread.common.errors import LipreadError
from lipread.conversation.framing import Framing
from lipread.conversation.prompts import Prompt
from lipread.pipeline import Dropped, Heard, Moment, Result
from lipread.reader import LipReader
from lipread.segment.utterance import Utterance

Take = tuple[str | None, Utterance]

_MOST_ODD_SHARE = 0.1
"""One word out of turn puts many takes under another's name. A few odd ones are only slips."""
_CURE = "nothing is kept. Record it again, or cut it into a video for each take and use --from"


def takes_in(moments: Iterable[Moment], prompts: Sequence[Prompt]) -> tuple[list[Take], bool]:
    """Pair the video's utterances with the prompts, or refuse if any may be out of turn.

    Also tells whether any was left out.
    """
    framing, unfit = Framing(live=False), dict[float, str]()
    results: list[Result] = []
    last = None
    for moment in moments:
        framing.note(moment.mouth)
        results += moment.results
        for heard in moment.heard:
            last = moment
            if problem := framing.problem_with(heard.utterance):
                unfit[heard.start_s] = problem
    if last and last.undecided:
        raise several_faces(last)
    said = [result.utterance for result in results if isinstance(result, Heard)]
    words = [prompt.word for prompt in prompts if prompt.word is not None]
    if not len(words) <= len(said) <= len(prompts):
        raise LipreadError(_miscount(results, prompts, framing.advice))
    takes = [(prompt.word, one) for prompt, one in zip(prompts, said, strict=False)]
    odd = _doubts(takes)
    # One movement too many and one too few leave the count right, and the words between wrong.
    if len(odd) > _MOST_ODD_SHARE * len(takes):
        start_s, problem = min(odd.items())
        raise LipreadError(f"the words seem out of turn: at {start_s:.1f} s, {problem}; {_CURE}")
    for start_s, problem in sorted((unfit | odd).items()):
        tell(f"The take at {start_s:.1f} s is left out: {problem}.")
    return [take for take in takes if take[1].start_s not in unfit | odd], bool(unfit or odd)


def _miscount(results: Sequence[Result], prompts: Sequence[Prompt], advice: str | None) -> str:
    starts = [f"{result.start_s:.1f}" for result in results if isinstance(result, Heard)]
    lost = [f"at {r.start_s:.1f} s, {r.reason}" for r in results if isinstance(r, Dropped)]
    rounds, rest = divmod(len(starts), len({prompt.word for prompt in prompts}))
    whole = rounds and not rest and all(prompt.word for prompt in prompts)
    parts = [
        f"the video holds {len(starts)} utterances, not {len(prompts)}"
        + (f" (at {', '.join(starts[:20])}{', …' * (len(starts) > 20)} s)" if starts else ""),
        *lost[:1],
        advice,
        "a halt within a phrase needs a longer --pause" if len(starts) > len(prompts) else None,
        f"nothing is kept. If it says each word {rounds} times, give --takes {rounds}"
        if whole
        else _CURE,
    ]
    return "; ".join(filter(None, parts))


def _doubts(takes: Sequence[Take]) -> dict[float, str]:
    """By their starts, the takes that look like another word. No profile of the user's is used."""
    with tempfile.TemporaryDirectory(prefix="lipread-") as folder:
        reader = LipReader(profile=Path(folder, "profile"), create=True)
        starts_s = {reader.profile.add(word, said): said.start_s for word, said in takes}
        return {
            starts_s[reader.profile.takes_of(checked.word)[number - 1]]: (
                f'"{checked.word}" looks like "{other}"'
            )
            for checked in reader.check().words
            if checked.takes > 1  # A lone take has no others of its word to look like.
            for number, other in checked.odd
        }
