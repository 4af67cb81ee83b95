"""Measures a judge against labelled texts."""

from narrbench_plugin_calibrate.calibration import Calibration, Judged, Thresholds
from narrbench_plugin_calibrate.columns import Columns
from narrbench_plugin_calibrate.labelled import LabelledSet, read_labelled
from narrbench_plugin_calibrate.labelled_pairs import read_pairs
from narrbench_plugin_calibrate.measure import calibrate, estimate_calibration
from narrbench_plugin_calibrate.pair_calibration import PairCalibration, calibrate_pairs
from narrbench_plugin_calibrate.view import format_calibration

__all__ = [
    "Calibration",
    "Columns",
    "Judged",
    "LabelledSet",
    "PairCalibration",
    "Thresholds",
    "calibrate",
    "calibrate_pairs",
    "estimate_calibration",
    "format_calibration",
    "read_labelled",
    "read_pairs",
]
