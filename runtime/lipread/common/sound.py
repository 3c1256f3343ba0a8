"""A sound in memory, and the way to get one from a file."""

import io
import shutil
import subprocess
import wave
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipread.common.errors import LipreadError

MAX_RECORDING_S = 60
_RECORDING_RATE_HZ = 48000
MAX_RECORDING_BYTES = 2 * _RECORDING_RATE_HZ * (MAX_RECORDING_S + 1)
# FFmpeg would also open a playlist, whatever its name, and then the files that it lists.
_FORMATS = "wav,mp3,mov,ogg,flac,matroska,aac,aiff,amr,caf,asf,avi"
_DECODING_TIMEOUT_S = 60


@dataclass(frozen=True)
class Sound:
    pcm: bytes
    """Mono, 16 bits a sample."""
    rate_hz: int

    @classmethod
    def from_wav(cls, content: bytes) -> "Sound":
        """From what lipread or a synthesiser wrote."""
        try:
            with wave.open(io.BytesIO(content)) as file:
                return cls(file.readframes(len(content)), file.getframerate())
        except (wave.Error, EOFError) as error:
            raise LipreadError("this is not a WAV file") from error

    @classmethod
    def from_file(cls, path: Path) -> "Sound":
        """From a recording as a phone or recorder saves it, or a video's sound track."""
        if not path.is_file():
            raise LipreadError("there is no such recording")
        if not shutil.which("ffmpeg"):
            raise LipreadError("recordings need FFmpeg; run: sudo apt install ffmpeg")
        command = ["ffmpeg", "-nostdin", "-format_whitelist", _FORMATS]
        command += ["-i", f"file:{path.absolute()}", "-t", str(MAX_RECORDING_S + 1)]
        command += ["-ac", "1", "-ar", str(_RECORDING_RATE_HZ), "-f", "s16le", "-"]
        try:
            done = subprocess.run(command, capture_output=True, timeout=_DECODING_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            raise LipreadError("the recording takes too long to open") from None
        if done.returncode or not done.stdout:
            raise LipreadError("this file holds no sound; use a WAV, MP3, M4A, OGG or FLAC file")
        sound = cls(done.stdout, _RECORDING_RATE_HZ)
        if sound.duration_s > MAX_RECORDING_S:
            raise LipreadError(f"a recording may last {MAX_RECORDING_S} s at most")
        return sound

    @property
    def duration_s(self) -> float:
        return len(self.pcm) / 2 / self.rate_hz

    def scaled(self, gain: float) -> "Sound":
        if gain == 1:
            return self
        samples = np.frombuffer(self.pcm, np.int16) * np.float32(gain)
        return Sound(samples.clip(-32768, 32767).astype(np.int16).tobytes(), self.rate_hz)

    def to_wav(self) -> bytes:
        content = io.BytesIO()
        with wave.open(content, "wb") as file:
            file.setparams((1, 2, self.rate_hz, 0, "NONE", ""))
            file.writeframes(self.pcm)
        return content.getvalue()
