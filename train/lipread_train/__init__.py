"""The workstation side: data sets, training, evaluation and reports."""

# It sets environment variables that OpenCV reads once, on import.
import lipread  # noqa: F401
