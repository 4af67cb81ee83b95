"""Sentence-level signals that the story-structure plugins share."""

from narrbench_plugin_signals.analyser.cast import Mentions
from narrbench_plugin_signals.analyser.lexicon import Lexicon
from narrbench_plugin_signals.analyser.narrative import Narrative, Sentence, read_narrative
from narrbench_plugin_signals.claims import Claim
from narrbench_plugin_signals.controls import reading_controls
from narrbench_plugin_signals.credit import Tally
from narrbench_plugin_signals.cue_words import cues
from narrbench_plugin_signals.marks import (
    Matching,
    ask_about,
    both_described,
    combined,
    over_chance,
    unknown_values,
)
from narrbench_plugin_signals.places import Places, Quote, Spot, pair_up
from narrbench_plugin_signals.series import ranks, smoothed, spearman, standardised

__all__ = [
    "Claim",
    "Lexicon",
    "Matching",
    "Mentions",
    "Narrative",
    "Places",
    "Quote",
    "Sentence",
    "Spot",
    "Tally",
    "ask_about",
    "both_described",
    "combined",
    "cues",
    "over_chance",
    "pair_up",
    "ranks",
    "read_narrative",
    "reading_controls",
    "smoothed",
    "spearman",
    "standardised",
    "unknown_values",
]
