"""The ways in which people's videos differ from a clean clip, and how FFmpeg makes each."""

import math
import shlex
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from lipread.common.errors import LipreadError

_H264 = "-c:v libx264 -preset ultrafast -crf 20"
_B_FRAMES = "-c:v libx264 -preset veryfast -crf 20 -bf 3"
_VP8 = "-c:v libvpx -deadline realtime -cpu-used 8 -b:v 1M"
_HEVC = "-c:v libx265 -preset ultrafast -crf 22 -x265-params log-level=none:pools=none"
_BYSTANDER = (
    "split[main][copy];[copy]reverse,hflip,scale=iw*0.55:-2[small];"
    "[main]pad=iw*1.6:ih:0:0:gray[wide];[wide][small]overlay=W-w:20"
)


@dataclass(frozen=True)
class Variant:
    name: str
    filters: str = "null"
    options: str = _H264
    file_name: str = "clip.mp4"
    rotation_deg: int = 0
    """Stored as metadata, which turns the picture back upright."""
    fps: float | None = None
    """What the user passes as --fps."""
    delay_s: float = 0.0
    """How much later than in the clean clip the speech comes."""
    least_share: float = 0.95


def _lying(degrees: int) -> Variant:
    turn = f"rotate={degrees}*PI/180:480:480:c=gray"
    return Variant(f"head lying at {degrees}° (simulated)", turn)


CLEAN = Variant("clean")
VARIANTS = (
    Variant("MOV", options=_B_FRAMES, file_name="clip.MOV"),
    Variant("MKV", options=_B_FRAMES, file_name="clip.mkv"),
    Variant("AVI with B-frames", options=_B_FRAMES, file_name="clip.avi"),
    Variant("AVI, Motion JPEG", options="-c:v mjpeg -q:v 4", file_name="clip.avi"),
    Variant("WebM", options=_VP8, file_name="clip.webm"),
    Variant("WebM with no duration", options=f"{_VP8} -live 1", file_name="clip.webm"),
    Variant("MPG", options="-c:v mpeg2video -q:v 3 -bf 2", file_name="clip.mpg"),
    Variant("MPEG-TS", options=_B_FRAMES, file_name="clip.ts"),
    Variant("fragmented MP4", options=f"{_H264} -movflags frag_keyframe+empty_moov"),
    Variant("raw H.264 at 30 fps", "fps=30", file_name="clip.h264", fps=30),
    Variant("HEVC", options=_HEVC),
    Variant("10-bit", "format=yuv420p10le", _HEVC),
    Variant("grey", "format=gray"),
    Variant("infrared-looking", "hue=s=0,eq=gamma=1.5:contrast=0.8,vignette,noise=c0s=8:c0f=t"),
    Variant("rotation metadata, 90°", "transpose=clock", rotation_deg=90),
    Variant("rotation metadata, 180°", "hflip,vflip", rotation_deg=180),
    Variant("rotation metadata, 270°", "transpose=cclock", rotation_deg=270),
    Variant("mirrored", "hflip"),
    Variant("non-square pixels", "scale=trunc(iw/3)*2:ih"),
    Variant(
        "non-square pixels, rotated", "scale=trunc(iw/3)*2:ih,transpose=clock", rotation_deg=90
    ),
    Variant(
        "interlaced",
        "scale=720:576,framerate=50,interlace",
        "-c:v mpeg2video -q:v 3 -flags +ildct+ilme",
        "clip.ts",
    ),
    *(Variant(f"{fps} fps", f"fps={fps}", least_share=0.85) for fps in (10, 12)),
    *(Variant(f"{fps} fps", f"fps={fps}") for fps in (15, 30, 60, 120)),
    Variant("variable rate", r"select=mod(n\,5)*mod(n\,7)+not(n)", f"{_H264} -fps_mode vfr"),
    Variant("first timestamp 100 s", options=f"{_H264} -output_ts_offset 100"),
    *(Variant(f"{height}p", f"scale=-2:{height}") for height in (240, 720, 1080, 2160)),
    *(
        Variant(f"{colour} opening frames", f"tpad=start_duration=1:color={colour}", delay_s=1)
        for colour in ("black", "gray")
    ),
    Variant("second person in the background", _BYSTANDER),
    Variant("odd name", file_name="-café 100%d: take 1.MP4"),
    Variant("sideways, no metadata", "transpose=clock"),
    Variant("upside down, no metadata", "hflip,vflip"),
    *map(_lying, (30, 60, -75)),
    Variant("face about 55 px wide", "scale=-2:128,pad=640:480:-1:-1:gray"),
)


def make_variant(
    source: Path, variant: Variant, folder: Path, start_s: float, length_s: float
) -> Path:
    """Write that part of `source` into `folder`."""
    # Seeking would miss in some sources.
    cut = f"trim=start={start_s:.3f}:duration={length_s:.3f},setpts=PTS-STARTPTS"
    options = ("-vf", f"{cut},{variant.filters}", *shlex.split(variant.options))
    path = run_ffmpeg("-i", str(source), *options, output=folder / variant.file_name)
    if variant.rotation_deg:
        _set_rotation(path, math.radians(variant.rotation_deg))
    return path


def _set_rotation(mp4: Path, anticlockwise: float) -> None:
    """Write the track's matrix directly, since no option for it is in both FFmpeg 5 and 7."""
    content = bytearray(mp4.read_bytes())
    cosine, sine = (round(part(anticlockwise)) << 16 for part in (math.cos, math.sin))
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, cosine, -sine, 0, sine, cosine)
    mp4.write_bytes(content)


def run_ffmpeg(*arguments: str, output: Path) -> Path:
    command = ["ffmpeg", "-v", "error", "-nostdin", "-y", *arguments, "-an", "-threads", "1"]
    try:
        subprocess.run([*command, f"file:{output}"], check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise LipreadError("this needs the ffmpeg program; install it") from None
    except subprocess.CalledProcessError as error:
        raise LipreadError(f"ffmpeg failed: {' '.join(error.stderr.split())}") from None
    return output
