"""Keras to TFLite. Importing this package configures TensorFlow, so it comes before that."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
# oneDNN doubles the speed of training on a CPU.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
