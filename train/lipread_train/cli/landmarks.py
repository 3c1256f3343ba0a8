"""`lipread-train landmarks`."""

from pathlib import Path

import click

from lipread.common.errors import LipreadError
from lipread_train.cli.prepare import cache_option, data_argument
from lipread_train.data.cache import cache_folder
from lipread_train.data.facemesh import store_lips
from lipread_train.data.layouts import list_clips
from lipread_train.data.prepare import list_skipped


@click.command()
@data_argument
@cache_option
def landmarks(data: Path, cache: Path | None) -> None:
    """Store MediaPipe's lip points for DATA in the cache.

    `prepare` and `report` then check MTCNN's crops against them. `make landmarks DATA=...`
    builds MediaPipe's own environment and runs this in it.
    """
    listing = list_clips(data)
    recordings = list(dict.fromkeys(clip.path for clip in listing.clips))
    skipped = store_lips(recordings, cache_folder(cache))
    list_skipped(listing.skipped + skipped)
    if len(skipped) == len(recordings):
        raise LipreadError(f"FaceMesh found no lips in {data}; it needs whole faces")
    click.echo(f"Lip points are stored for {len(recordings) - len(skipped)} recordings.")
