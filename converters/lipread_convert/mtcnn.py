"""Convert MTCNN's three networks, with the weights of the `mtcnn` package."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lipread.common.arrays import Floats
from lipread_convert.export import exporting

_INPUT_SIDES = {"pnet": None, "rnet": 24, "onet": 48}
_OUTPUTS = {
    "pnet": ("offsets", "scores"),
    "rnet": ("offsets", "scores"),
    "onet": ("offsets", "landmarks", "scores"),
}


def convert_mtcnn(folder: Path, calibration: Mapping[str, Sequence[Floats]] | None = None) -> None:
    """Write pnet, rnet and onet.tflite: in float, or in int8 for the networks in `calibration`."""
    from mtcnn.stages import StageONet, StagePNet, StageRNet

    folder.mkdir(parents=True, exist_ok=True)
    for name, stage in {"pnet": StagePNet, "rnet": StageRNet, "onet": StageONet}.items():
        patches = (calibration or {}).get(name, ())
        (folder / f"{name}.tflite").write_bytes(_convert(name, stage().model, patches))


def _convert(name: str, network: Any, patches: Sequence[Floats]) -> bytes:
    def run(image: Any) -> dict[str, Any]:
        return dict(zip(_OUTPUTS[name], network.call(image), strict=True))

    side = _INPUT_SIDES[name]
    with exporting(network, run, {"image": (1, side, side, 3)}) as export:
        return export.convert("int8" if patches else "float32", patches)


if __name__ == "__main__":
    convert_mtcnn(Path(sys.argv[1]))
