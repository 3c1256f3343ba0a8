"""`lipread profile`."""

from pathlib import Path

import click

from lipread.cli import common, lessons
from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.words import printable
from lipread.profiles.archive import export_profile, import_profile
from lipread.profiles.names import from_folder_name, to_folder_name
from lipread.profiles.places import named_folder, named_profiles
from lipread.profiles.store import Profile
from lipread.reader import LipReader

_SUFFIX = ".lipread"


@click.group()
def profile() -> None:
    """List, check, delete and move profiles of taught words."""


@profile.command("list")
@common.json_option
def list_profiles(as_json: bool) -> None:
    """Name each profile, with its words."""
    folders = named_profiles()
    if not folders:
        lessons.tell("There are no profiles yet; `lipread teach` makes one.")
    failed = False
    for folder in folders:
        try:
            _summarise(Profile(folder), as_json)
        except LipreadError as error:
            lessons.tell(str(error))
            failed = True
    if failed:
        raise SystemExit(1)


@profile.command()
@click.argument("name", metavar="P")
@common.model_option
@common.json_option
def show(name: str, model: Path | None, as_json: bool) -> None:
    """Tell how reliable each word is, and which pairs look alike."""
    reader = LipReader(model, Profile(name).folder, create=True)
    lessons.show_check(reader.profile.name, reader.check(), as_json=as_json)


@profile.command()
@click.argument("name", metavar="P")
@click.argument("word", required=False)
@click.option(
    "--take",
    "numbers",
    type=click.IntRange(min=1),
    multiple=True,
    metavar="N",
    help="Only this take, as `show` counts them. May be repeated.",
)
@click.option("--ignored", is_flag=True, help="Only the examples of what to ignore.")
def forget(name: str, word: str | None, numbers: tuple[int, ...], ignored: bool) -> None:
    """Delete a word's takes for good, or without WORD the whole profile."""
    if ignored and word is not None:
        raise click.UsageError("give a WORD or --ignored, not both")
    whole = word is None and not ignored
    if whole and numbers:
        raise click.UsageError("--take needs a WORD or --ignored")
    opened = Profile(name)
    if whole:
        opened.delete()
        click.echo(printable(f"Deleted the profile {opened.name}."))
        return
    takes = opened.takes_of(word)
    if numbers:
        if max(numbers) > len(takes):
            raise WrongCallError(f"there is no take {max(numbers)}; the last is {len(takes)}")
        takes = [takes[number - 1] for number in set(numbers)]
    opened.forget_takes(takes)
    click.echo(f"Deleted {_count(len(takes), 'take')}.")


@profile.command()
@click.argument("name", metavar="P")
@click.argument("file", required=False, type=click.Path(path_type=Path))
def export(name: str, file: Path | None) -> None:
    """Write a profile as one file, by default P.lipread."""
    opened = Profile(name)
    file = file or Path(to_folder_name(opened.name) + _SUFFIX)
    export_profile(opened, file)
    click.echo(printable(str(file)))


@profile.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("name", metavar="[P]", required=False)
@common.json_option
def import_(file: Path, name: str | None, as_json: bool) -> None:
    """Make a profile from an exported file. It is named after the file, unless P is given."""
    target = named_folder(from_folder_name(file.stem)) if name is None else name
    _summarise(import_profile(file, target), as_json)


def _summarise(opened: Profile, as_json: bool) -> None:
    words, takes = opened.words, len(opened.takes())
    if as_json:
        common.echo_json(
            {"profile": opened.name, "folder": str(opened.folder), "words": words, "takes": takes}
        )
    else:
        counts = f"{_count(len(words), 'word')}, {_count(takes, 'take')}"
        click.echo(printable(f"{opened.name} ({counts}): {', '.join(words)}"))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
