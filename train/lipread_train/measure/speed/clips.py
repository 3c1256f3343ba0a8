"""The clips that are timed: real video, scaled and encoded as H.264."""

from pathlib import Path

from lipread_train.measure.variant_kinds import run_ffmpeg

SIZES = {
    "360p": (640, 360),
    "640x480": (640, 480),
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "4K": (3840, 2160),
}


class Clips:
    def __init__(self, data: Path, folder: Path) -> None:
        self._data, self._folder = data, folder

    def sentences(self, speaker: str) -> list[Path]:
        return sorted((self._data / "grid" / speaker).glob("*.mp4"))

    def speech(self, size: str, seconds: float, speaker: str = "s2") -> Path:
        """The middle of a GRID sentence."""
        cut = f"trim=start={1.5 - seconds / 2}:duration={seconds},setpts=PTS-STARTPTS"
        return self._made(f"{speaker}-{seconds}s", self.sentences(speaker)[0], cut, size)

    def small_face(self) -> Path:
        """Another camera and person, with a face about 70 px wide that takes longer to find."""
        return min((self._data / "miracl-faces").rglob("*.mp4"))

    def talking(self) -> Path:
        """A sentence with rest on both sides, to be looped."""
        rest = "tpad=start_mode=clone:start_duration=1:stop_mode=clone:stop_duration=1"
        return self._made("talking", self.sentences("s2")[0], rest, "640x480")

    def long(self) -> Path:
        looped = "loop=19:75,setpts=N/25/TB"
        return self._made("long", self.sentences("s2")[0], looped, "640x480", "ultrafast")

    def room(self, seconds: float) -> Path:
        """Empty for two seconds. Then people come and go, with their backs to the camera."""
        source = self._data / "no-speech" / "walk-ins.mp4"
        cut = f"trim=duration={seconds},fps=25,crop=ih*4/3:ih"
        return self._made(f"room-{seconds}s", source, cut, "640x480", "ultrafast")

    def _made(self, name: str, source: Path, cut: str, size: str, preset: str = "medium") -> Path:
        path = self._folder / f"{name}-{size}.mp4"
        if not path.exists():
            width, height = SIZES[size]
            fit = f"{cut},scale=-2:{height},pad={width}:{height}:-1:-1"
            options = ("-vf", fit, "-c:v", "libx264", "-preset", preset)
            run_ffmpeg("-i", str(source), *options, output=self._folder / "draft.mp4").replace(path)
        return path
