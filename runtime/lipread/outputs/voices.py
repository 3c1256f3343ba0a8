"""Where Piper's voices are, and fetching one from its hub."""

import re
import shutil
from pathlib import Path

from lipread.common.errors import LipreadError, WrongCallError, needs_extra
from lipread.common.files import flush, user_folder

HUB_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]+)_[A-Za-z]+)-(\w+)-(\w+)")
_EXAMPLE = "en_US-ljspeech-medium"


def downloaded_voices() -> list[str]:
    return sorted(path.stem for path in _folder().glob("*.onnx"))


def find_voice(voice: str) -> Path:
    """The model of a downloaded voice, of a folder with one voice, or the model itself."""
    path = _folder() / f"{voice}.onnx" if voice in downloaded_voices() else Path(voice)
    models = sorted(path.glob("[!.]*.onnx")) if path.is_dir() else [path]
    if len(models) > 1:
        raise WrongCallError(f"{path} holds several voices; name one, such as {models[0]}")
    if not (models and models[0].is_file() and models[0].suffix == ".onnx"):
        raise WrongCallError(
            f"there is no voice {voice!r}; name a folder with a Piper voice, or fetch one: "
            f"lipread voice download {voice if _NAME.fullmatch(voice) else _EXAMPLE}"
        )
    if not (config := Path(f"{models[0]}.json")).is_file():
        raise LipreadError(f"the voice lacks its second file, {config}")
    return models[0].absolute()


def download_voice(name: str) -> Path:
    """With a progress bar. The voice appears whole or not at all."""
    if not (parts := _NAME.fullmatch(name)):
        raise WrongCallError(f"a voice's name is LANGUAGE-SPEAKER-QUALITY, such as {_EXAMPLE}")
    with needs_extra("voice"):
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    locale, language, speaker, quality = parts.groups()
    work = _folder() / f".{name}"
    # The model goes last, since it is what makes a voice count as there.
    for file in (f"{name}.onnx.json", f"{name}.onnx"):
        try:
            remote = f"{language}/{locale}/{speaker}/{quality}/{file}"
            path = Path(hf_hub_download(HUB_REPOSITORY, remote, local_dir=work, token=False))
        except Exception as error:  # Each version of the client has its own HTTP library.
            absent = isinstance(error, EntryNotFoundError)
            if absent and not isinstance(error, LocalEntryNotFoundError):
                shutil.rmtree(work, ignore_errors=True)
                raise LipreadError(f"{HUB_REPOSITORY} has no voice {name!r}") from error
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise LipreadError(
                f"cannot fetch {name}; check its name, and the network ({cause})"
            ) from error
        flush(path)
        path.replace(_folder() / file)
    shutil.rmtree(work)
    return _folder() / file


def _folder() -> Path:
    return user_folder("data") / "voices"
