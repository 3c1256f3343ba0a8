"""The one place that imports TensorFlow. It takes ten seconds, so commands import this late."""

import os

from lipread.common.tflite import muted_stderr

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
# oneDNN doubles the speed of training on a CPU.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")

# Its first notices come before it reads its log level.
with muted_stderr():
    import keras
    import tensorflow as tf
    from keras import layers, ops

__all__ = ["keras", "layers", "ops", "tf"]
