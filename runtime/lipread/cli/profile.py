"""`lipread profile`."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from lipread.cli import checkup, common, lessons
from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.files import clear_drafts
from lipread.common.words import printable
from lipread.profiles.archive import export_profile, import_profile
from lipread.profiles.names import from_folder_name, to_folder_name
from lipread.profiles.places import named_folder, named_profiles, profiles_folder
from lipread.profiles.store import Profile
from lipread.profiles.takes import is_confirmed
from lipread.reader import LipReader

_SUFFIX = ".lipread"

_takes_option = click.option(
    "--take",
    "numbers",
    type=click.IntRange(min=1),
    multiple=True,
    metavar="N",
    help="Only this take, as `show` counts them. May be repeated.",
)


@click.group(commands=[checkup.check_up, checkup.counts, checkup.confirmed])
def profile() -> None:
    """List, check, mend, delete and move profiles of taught words."""


@profile.command("list")
@common.json_option
def list_profiles(as_json: bool) -> None:
    """Name each profile, with its words."""
    clear_drafts(profiles_folder(), own_folder=True)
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
    opened = Profile(name)
    if opened.damaged():
        with suppress(OSError):  # It may date from before the damage, and count that take.
            opened.cache_file.unlink()
    reader = LipReader(model, opened.folder, create=True)
    lessons.show_check(reader.profile.name, reader.check(), as_json=as_json)


@profile.command()
@click.argument("name", metavar="P")
@click.argument("word", required=False)
@_takes_option
@click.option("--ignored", is_flag=True, help="Only the examples of what to ignore.")
@click.option("--confirmed", is_flag=True, help="Only takes that were confirmed in use.")
@click.option("--damaged", is_flag=True, help="Only takes whose files are damaged.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(
    name: str,
    word: str | None,
    numbers: tuple[int, ...],
    ignored: bool,
    confirmed: bool,
    damaged: bool,
    yes: bool,
) -> None:
    """Delete a word's takes for good, or without WORD the whole profile."""
    if ignored and word is not None:
        raise click.UsageError("give a WORD or --ignored, not both")
    one_word = ignored or word is not None
    if numbers and not one_word:
        raise click.UsageError("--take needs a WORD or --ignored")
    if damaged and (one_word or confirmed):
        raise click.UsageError("--damaged goes with no WORD and no other choice of takes")
    opened = Profile(name)
    if not (one_word or confirmed or damaged):
        _forget_profile(opened, yes)
        return
    if damaged:
        takes = opened.damaged()
    elif word is not None and opened.is_untaught(word):
        takes = []
    else:
        takes = _numbered(opened, word, numbers) if one_word else list(opened.takes())
        takes = [take for take in takes if is_confirmed(take) or not confirmed]
    whole_word = one_word and not (numbers or confirmed)
    what = _count(len(takes), "take") + ("" if word is None else f' of "{word}"')
    if whole_word and word is not None and opened.meanings.files(word):
        what += ", with its sentence, recording and role,"
    if (takes or whole_word) and not yes and sys.stdin.isatty():
        click.confirm(printable(f"Delete {what} for good?"), abort=True, err=True)
    if whole_word:
        opened.forget(word)
    else:
        opened.forget_takes(takes)
    click.echo(f"Deleted {_count(len(takes), 'take')}.")


@profile.command()
@click.argument("name", metavar="P")
@click.argument("word")
@click.argument("new_word")
@_takes_option
@click.option("--merge", is_flag=True, help="Join the two, if NEW_WORD is taught already.")
def rename(name: str, word: str, new_word: str, numbers: tuple[int, ...], merge: bool) -> None:
    """Rename a word, or with --take move some of its takes to NEW_WORD."""
    opened = Profile(name)
    takes = _numbered(opened, word, numbers)
    if numbers:
        opened.move(takes, new_word)
    else:
        opened.rename(word, new_word, merge=merge)
    click.echo(printable(f'Moved {_count(len(takes), "take")} to "{new_word}".'))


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


def _forget_profile(opened: Profile, yes: bool) -> None:
    what = f"the profile {opened.name}, with its {_count(len(opened.take_files()), 'take')}"
    if not yes:
        if not sys.stdin.isatty():
            raise WrongCallError(printable(f"this would delete {what}; add --yes if you mean that"))
        click.confirm(printable(f"Delete {what}, for good?"), abort=True, err=True)
    opened.delete()
    click.echo(printable(f"Deleted the profile {opened.name}."))


def _numbered(opened: Profile, word: str | None, numbers: tuple[int, ...]) -> list[str]:
    takes = opened.takes_of(word)
    if max(numbers, default=0) > len(takes):
        raise WrongCallError(f"there is no take {max(numbers)}; the last is {len(takes)}")
    return [takes[number - 1] for number in sorted(set(numbers))] if numbers else takes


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
