"""The quantisation accuracy report: what int8 costs a bundle, and where."""

from lipread_train.report.build import write_report

__all__ = ["write_report"]
