"""The shipped networks. Data only."""

from pathlib import Path

MTCNN = Path(__file__).parent / "mtcnn"
DIGITS = Path(__file__).parent / "digits"
CLOSE_UP = Path(__file__).parent / "close_up.npy"
MATCHING = Path(__file__).parent / "matching"
