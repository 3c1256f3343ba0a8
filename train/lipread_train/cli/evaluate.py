"""`lipread-train evaluate`."""

import functools
from pathlib import Path

import click

from lipread.cli import common
from lipread.cli.lessons import pause_option
from lipread.common.errors import LipreadError
from lipread.reader import LipReader
from lipread.recognise.words.bundle import Bundle
from lipread_train.cli.prepare import cache_option
from lipread_train.data.clips import Clip
from lipread_train.data.layouts import list_clips
from lipread_train.data.prepare import list_skipped, prepare_data
from lipread_train.data.provenance import Provenance
from lipread_train.data.recordings import content_digest
from lipread_train.data.streams import as_streams
from lipread_train.evaluation import Evaluation, evaluate_clips
from lipread_train.stream_evaluation import StreamScore, evaluate_streams


@click.command()
@click.argument("data", type=click.Path(path_type=Path))
@click.option(
    "--stream",
    is_flag=True,
    help="Listen to long recordings, or to takes joined by rest, and count false words an hour.",
)
@common.model_option
@common.profile_option
@common.words_option
@common.threshold_option
@common.mouth_option
@pause_option
@common.json_option
@cache_option
def evaluate(
    data: Path,
    stream: bool,
    model: Path | None,
    profile: str | None,
    words: list[str] | None,
    threshold: float | None,
    mouth: bool,
    pause: float,
    as_json: bool,
    cache: Path | None,
) -> None:
    """Measure a bundle or a profile on the clips of DATA that the bundle has not learnt from."""
    reader = LipReader(model, profile, words, threshold=threshold)
    bundle = None if profile else reader.network.bundle
    result: Evaluation | StreamScore
    if stream:
        result = _in_streams(reader, bundle, data, mouth, pause)
    else:
        prepared = prepare_data(data, mouth=mouth, cache=cache)
        result = evaluate_clips(reader.recogniser(), prepared.samples + prepared.negatives, bundle)
    if profile:
        click.echo("A video that was taught cannot be told from a new one; leave it out.", err=True)
    if as_json:
        common.echo_json(result.to_json())
    else:
        click.echo(result)


def _in_streams(
    reader: LipReader, bundle: Bundle | None, data: Path, mouth: bool, pause_s: float
) -> StreamScore:
    reader.pipeline(mouth, pause_s)  # Refuses a bad pause before any video is opened.
    provenance, listing = bundle and Provenance.from_bundle(bundle), list_clips(data)
    digest_of = functools.cache(content_digest)

    def is_learnt(clip: Clip) -> bool:
        if not (provenance and clip.path.exists()):
            return False
        return provenance.has_seen_part(digest_of(clip.path), clip.start_s)

    # Beside a new clip, a learnt one stays in its recording, where it is heard and not scored.
    new = {clip.path for clip in listing.clips if not is_learnt(clip)}
    if listing.clips and not new:
        raise LipreadError("the bundle has learnt from all of these clips; test it on new ones")
    streams, unusable = as_streams([clip for clip in listing.clips if clip.path in new])
    score, failed = evaluate_streams(
        lambda: reader.pipeline(mouth, pause_s), streams, reader.words, is_learnt
    )
    list_skipped([*listing.skipped, *unusable, *failed])
    if not score.seconds:
        raise LipreadError(f"no video in {data} can be used")
    score.left_out += sum(clip.path not in new for clip in listing.clips)
    return score
