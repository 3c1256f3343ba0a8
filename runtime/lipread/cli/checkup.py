"""`lipread profile test`, `counts` and `confirmed`: how a profile fares in use."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from lipread.cli import common, lessons
from lipread.cli.recordings import takes_in
from lipread.common.words import printable
from lipread.conversation.checkup import CHECKUP_TAKES, CheckUp
from lipread.conversation.prompts import MAX_TAKES_A_WORD, plan_prompts
from lipread.profiles.habits import COUNTED, KEPT_DAYS, Habits
from lipread.profiles.store import Profile
from lipread.profiles.takes import is_confirmed
from lipread.reader import LipReader
from lipread.video.sources import open_source

_BAR_WIDTH = 30
_BAR_MARKS = dict(zip(COUNTED, "#?.", strict=True))


@click.command("test")
@click.argument("name", metavar="P")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@lessons.source_option
@click.option(
    "--takes",
    type=click.IntRange(1, MAX_TAKES_A_WORD),
    default=CHECKUP_TAKES,
    show_default=True,
    metavar="N",
    help="How often to ask for each word.",
)
@click.option("--teach", is_flag=True, help="Afterwards, add the takes to the profile.")
@lessons.pause_option
@common.fps_option
@common.model_option
@common.threshold_option
@common.mouth_option
@common.region_option
@common.json_option
def check_up(
    name: str,
    words: Sequence[str],
    source: str | None,
    takes: int,
    teach: bool,
    pause: float,
    fps: float | None,
    model: Path | None,
    threshold: float | None,
    mouth: bool,
    region: list[float] | None,
    as_json: bool,
) -> None:
    """Ask for fresh takes, and name the words that need more."""
    reader = LipReader(model, name, threshold=threshold, region=region)
    trial = CheckUp(reader.taught, words, threshold)
    with open_source(source, fps=fps) as frames:
        watcher = reader.watcher(mouth, pause)
        moments = watcher.watch(frames)
        if frames.live:
            lessons.give_lesson(trial.lesson(takes, live=True), moments, watcher)
        else:
            found, _ = takes_in(moments, plan_prompts(trial.words, takes, live=False))
            for take in found:
                trial.keep(*take)
    if teach:
        trial.teach()
    if as_json:
        common.echo_json({"profile": reader.profile.name} | trial.to_json())
        return
    width = max(map(len, trial.words))
    for result in trial.results():
        wrong = "".join(f'; read as "{other}"' for other in result.mistaken_for)
        click.echo(
            printable(f"{result.word:<{width}}  {result.right} of {result.takes} right{wrong}")
        )
    if needy := trial.needs_more():
        command = shlex.join(["lipread", "teach", "--profile", name, *needy])
        click.echo(printable(f"These need more takes: {command}"))
    else:
        click.echo("No word needs more takes.")
    click.echo(
        f"Takes added: {trial.added}." if teach else "Nothing was taught; --teach does that."
    )


@click.command()
@click.argument("name", metavar="P")
@click.option("--on/--off", default=None, help="Start counting, or stop and delete the counts.")
@click.option(
    "--days", type=click.IntRange(1, KEPT_DAYS), default=14, show_default=True, metavar="N"
)
@common.json_option
def counts(name: str, on: bool | None, days: int, as_json: bool) -> None:
    """Show each day's words (#), questions (?) and unknowns (.). Off until turned on."""
    habits = Habits(Profile(name))
    if on is not None:
        habits.keep_counts(on)
    rows = habits.days(days) if habits.is_counting else None
    if as_json:
        common.echo_json({"days": rows})
    elif rows is None:
        click.echo("Daily counts are off; --on starts them.")
    else:
        scale = _BAR_WIDTH / max(_BAR_WIDTH, *(sum(row.values()) for row in rows.values()))
        click.echo(f"{'':10}" + "".join(f"{kind:>11}" for kind in COUNTED))
        for day, row in rows.items():
            bar = "".join(_BAR_MARKS[kind] * round(scale * row[kind]) for kind in COUNTED)
            click.echo(f"{day}{''.join(f'{row[kind]:11}' for kind in COUNTED)}  {bar}".rstrip())


@click.command()
@click.argument("name", metavar="P")
@click.option("--on/--off", default=None, help="Whether to keep more. On at first.")
def confirmed(name: str, on: bool | None) -> None:
    """Count the takes that came from a yes to a question. `forget --confirmed` deletes them."""
    profile = Profile(name)
    habits = Habits(profile)
    if on is not None:
        habits.keep_confirmed(on)
    more = "New ones are kept." if habits.keeps_confirmed else "No new ones are kept."
    click.echo(f"Confirmed takes: {sum(map(is_confirmed, profile.takes()))}. {more}")
