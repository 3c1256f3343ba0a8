"""Keras to TFLite. Importing this package configures TensorFlow, so it comes before that."""

import importlib
import os

from lipread.common.tflite import muted_stderr

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
# oneDNN doubles the speed of training on a CPU.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")


def load_tensorflow() -> None:
    """Import it without its notices, which come before it reads its log level."""
    with muted_stderr():
        importlib.import_module("tensorflow")
