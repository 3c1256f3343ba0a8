"""Fit the judge's GRU to staged streams."""

import functools
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.segment.cues import CUE_COUNT
from lipread.segment.judge import HINDSIGHT_TICKS, JUDGE_FILE, Judge
from lipread_convert.backend import keras, layers, ops
from lipread_train.data.sentences import Sentence, speaker_chances
from lipread_train.judge.acts import drawn_acts, real_acts
from lipread_train.judge.staging import TICKS, staged

_DRAWN_SHARE = 0.15
_UNITS = 48
_STREAMS, _EPOCHS, _BATCH = 5000, 40, 64
_CUE_NOISE = 0.12


class Stream(NamedTuple):
    speaker: str
    cues: Floats
    labels: Floats


def stage_streams(sentences: Sequence[Sentence], count: int = _STREAMS) -> list[Stream]:
    chances = speaker_chances(sentences, balance=1.0)

    @functools.cache
    def sentences_of(speaker: str) -> list[Sentence]:
        return [sentence for sentence in sentences if sentence.speaker == speaker]

    def stage(number: int) -> Stream:
        random = np.random.default_rng(number)
        if random.random() < _DRAWN_SHARE:
            return Stream("drawn", *staged(drawn_acts(random), random))
        speaker = sentences[random.choice(len(sentences), p=chances)].speaker
        return Stream(speaker, *staged(real_acts(sentences_of(speaker), random), random))

    return list(map(stage, range(count)))


def fit_judge(streams: Sequence[Stream], folder: Path, epochs: int = _EPOCHS) -> None:
    keras.utils.set_random_seed(0)
    cues = np.stack([stream.cues for stream in streams])
    mean, spread = cues.mean(axis=(0, 1)), cues.std(axis=(0, 1)) + 0.05
    labels = np.pad(
        [s.labels for s in streams], ((0, 0), (HINDSIGHT_TICKS - 1, 0)), constant_values=np.nan
    )
    hindsights = np.lib.stride_tricks.sliding_window_view(labels, HINDSIGHT_TICKS, axis=1)

    first, gru = layers.Dense(_UNITS, "relu"), layers.GRU(_UNITS, return_sequences=True)
    last = layers.Dense(HINDSIGHT_TICKS)
    noise = layers.GaussianNoise(_CUE_NOISE)
    model = keras.Sequential([keras.Input((TICKS, CUE_COUNT)), noise, first, gru, last])
    rate = keras.optimizers.schedules.CosineDecay(8e-3, epochs * len(streams) // _BATCH)
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.1, global_clipnorm=1.0), _loss)
    model.fit((cues - mean) / spread, hindsights, _BATCH, epochs, verbose=2)

    kernel, bias = first.get_weights()
    inputs, recurrent, (input_bias, recurrent_bias) = gru.get_weights()
    judge = Judge(
        np.vstack([kernel / spread[:, None], bias - (mean / spread) @ kernel]),
        np.vstack([inputs, input_bias]),
        np.vstack([recurrent, recurrent_bias]),
        np.vstack(last.get_weights()),
    )
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / JUDGE_FILE, **asdict(judge))


def _loss(labels: Any, logits: Any) -> Any:
    known = ops.logical_not(ops.isnan(labels))
    losses = ops.binary_crossentropy(ops.where(known, labels, 0), logits, from_logits=True)
    return ops.mean(ops.where(known, losses, 0), axis=-1)
