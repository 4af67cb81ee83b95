"""Scores how a system finds a story's qualities, character arcs and causes."""

from narrbench_plugin_analysis.analyser import StoryAnalyser, find_analysis
from narrbench_plugin_analysis.analyser.detectors.arcs import Course, courses
from narrbench_plugin_analysis.analyser.detectors.causes import Cause, causes
from narrbench_plugin_analysis.analyser.detectors.devices import Device, devices
from narrbench_plugin_analysis.analyser.detectors.events import Event, Events
from narrbench_plugin_analysis.evaluator import StoryAnalysis
from narrbench_plugin_analysis.judge import ArcJudge, QualityJudge
from narrbench_plugin_analysis.task import ANALYSIS
from narrbench_plugin_analysis.types import Analysis, Arc, Beat, Flaw, Link, Quality

__all__ = [
    "ANALYSIS",
    "Analysis",
    "Arc",
    "ArcJudge",
    "Beat",
    "Cause",
    "Course",
    "Device",
    "Event",
    "Events",
    "Flaw",
    "Link",
    "Quality",
    "QualityJudge",
    "StoryAnalyser",
    "StoryAnalysis",
    "causes",
    "courses",
    "devices",
    "find_analysis",
]
