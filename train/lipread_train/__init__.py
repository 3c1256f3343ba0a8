"""The workstation side: data sets, training, evaluation and reports."""

# Both set environment variables that OpenCV and TensorFlow read once, on import.
import lipread  # noqa: F401
import lipread_convert  # noqa: F401
