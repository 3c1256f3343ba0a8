"""Make one mouth look like many: other faces, cameras and light."""

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.preprocessing import Preprocessing
from lipread_train.training.recipe import Augmentation


class Augmenter:
    def __init__(
        self, preprocessing: Preprocessing, settings: Augmentation, random: np.random.Generator
    ) -> None:
        self._preprocessing, self.settings, self._random = preprocessing, settings, random
        self._grid = preprocessing.view_grid()
        self._view_px = 2 * float(self._grid[..., 0].max())

    def __call__(self, crops: Floats, other_face: Floats | None = None) -> Floats:
        """From key frames as stored to the view that the network would get of them."""
        if not self.happens(self.settings.share):
            return self._preprocessing.look(crops)
        grids = self._grids(len(crops))
        if self.happens(self.settings.articulation):
            grids = grids + self._other_ways_of_moving(crops)
        frames = self._preprocessing.look(crops, grids)
        if self.happens(self.settings.articulation):
            # Some people move the upper lip or the jaw far more than others do.
            still = frames.mean(axis=0)
            gain = self._field(5)
            frames = still + (frames - still) * np.exp(0.25 * (gain + gain[:, ::-1]))
        if other_face is not None:
            grid = grids if grids.ndim == 3 else grids[len(grids) // 2]
            frames = self._wear(frames, self._preprocessing.look(other_face[np.newaxis], grid)[0])
        return self._film(self._light(self._texture(frames)))

    def happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _within(self, limit: float) -> float:
        return self._random.uniform(-limit, limit)

    def _field(self, cells: int, channels: int = 1) -> Floats:
        """Smooth noise over the view."""
        coarse = self._random.standard_normal((cells, cells + 1, channels), np.float32)
        return cv2.resize(coarse, self._grid.shape[1::-1], interpolation=cv2.INTER_CUBIC)

    def _displacement(self, cells: int, symmetry: float) -> Floats:
        """Faces differ from each other far more than their two halves do."""
        field = self._field(cells, 2)
        field += symmetry * field[:, ::-1] * np.array([-1, 1], np.float32)
        return field * np.float32(self._view_px)

    def _other_ways_of_moving(self, crops: Floats) -> Floats:
        """Warps that swell and fade with the mouth's two main movements, one for each frame."""
        _, height, width = crops.shape
        lips = crops[:, height // 4 : -height // 4 : 2, width // 4 : -width // 4 : 3]
        motion = (lips - lips.mean(axis=0)).reshape(len(crops), -1)
        energies, courses = np.linalg.eigh(motion @ motion.T)
        strengths = np.sqrt(len(crops) * abs(energies[-2:]) / (energies[-1] + 1e-3))
        warps = np.stack([self._displacement(5, 1.0) for _ in strengths])
        return np.tensordot(0.008 * courses[:, -2:] * strengths, warps, 1)

    def _wear(self, crops: Floats, other_face: Floats) -> Floats:
        """Keep this mouth's motion and move its still look towards another person's."""
        own = crops.mean(axis=0)
        other = (other_face - other_face.mean()) * own.std() / (other_face.std() + 1) + own.mean()
        # Where the lips move, another's lips would show through them as a ghost.
        motion = cv2.GaussianBlur(np.abs(crops - own).mean(axis=0), (0, 0), 1.5)
        still = 1 - 0.8 * motion / (motion.max() + 1e-3)
        worn: Floats = crops + (other - own) * still * self._random.uniform(0.4, 1)
        return worn

    def _grids(self, count: int) -> Floats:
        settings, grid = self.settings, self._grid
        angle = np.radians(self._within(settings.rotation_degrees))
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        stretch = np.exp(
            self._within(settings.zoom) + np.array([0, 0.8 * self._within(settings.zoom)])
        )
        if self.happens(settings.mirror):
            stretch[0] *= -1
        if self.happens(settings.warp):
            # Perspective, for a camera that is off to a side, then another shape of lips.
            lean = self._random.uniform(-0.3, 0.3, 2).astype(np.float32) / self._view_px
            grid = grid / (1 + grid @ lean)[..., np.newaxis]
            grid = grid + 0.012 * self._displacement(4, 0.8)
        shift = self._random.uniform(-1, 1, (2, 1)) * settings.shift * self._view_px
        grid = cv2.transform(grid, np.hstack([turn * stretch, shift]))
        if not self.happens(settings.drift):
            return grid
        path = np.cumsum(self._random.normal(self._within(0.15), 0.25, (count, 2)), axis=0)
        grids: Floats = grid + (path - path.mean(axis=0)).astype(np.float32)[:, None, None]
        return grids

    def _texture(self, frames: Floats) -> Floats:
        """Other edges and tones, so that the look of one skin and one camera is no clue."""
        random = self._random
        if self.happens(self.settings.texture):
            kernel = 0.21 * random.standard_normal((5, 3), np.float32)
            kernel = kernel + kernel[:, ::-1] - 2 * kernel.mean()
            kernel[2, 1] += 1
            frames = np.stack([cv2.filter2D(frame, -1, kernel) for frame in frames])
        if self.happens(self.settings.texture):
            spread = float(frames.std()) + 1
            phases = frames * (random.uniform(0.7, 2) / spread) + random.uniform(0, 2 * np.pi)
            frames = frames + spread * random.normal(0, 0.35) * np.sin(phases)
        return frames

    def _light(self, frames: Floats) -> Floats:
        if self.happens(self.settings.lip_contrast):
            # Lips and the mouth's inside are darker than skin, teeth lighter, each by any amount.
            skin = float(frames.mean())
            darks, lights = np.exp(self._random.uniform((-0.4, -1.0), (0.9, 0.5))).tolist()
            frames = frames - skin
            frames = skin + np.maximum(frames, 0) * lights + np.minimum(frames, 0) * darks
        if self.happens(self.settings.light):
            gamma, gain = np.exp(self._within(0.6)), self._random.uniform(0.45, 1.2)
            frames = np.exp(np.log(np.maximum(frames, 1) / 255) * float(gamma)) * float(255 * gain)
        if self.happens(self.settings.shadows):
            # Side light is broad; beards, lipstick and creases are finer.
            broad, fine = self._random.uniform(0, (0.18, 0.05)).tolist()
            cells = int(self._random.integers(5, 16))
            frames = frames * np.exp(broad * self._field(2) + fine * self._field(cells))
        return frames

    def _film(self, frames: Floats) -> Floats:
        settings, random = self.settings, self._random
        if self.happens(settings.blur):
            sigma = random.uniform(0.4, 1.0) * frames.shape[2] / 40
            frames = np.stack([cv2.GaussianBlur(frame, (0, 0), sigma) for frame in frames])
        if self.happens(settings.noise):
            level = random.uniform(0, 0.02) * float(frames.mean())
            frames = frames + level * random.standard_normal(frames.shape, np.float32)
        if self.happens(settings.salt_and_pepper):
            specks = random.integers(frames.size, size=frames.size // 400)
            frames.flat[specks] = random.choice([0, 255], len(specks))
        if self.happens(settings.time_mask):
            first = random.integers(len(frames))
            frames[first : first + random.integers(1, 3)] = frames.mean(axis=0)
        return frames
