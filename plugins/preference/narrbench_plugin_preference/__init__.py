"""Which of two runs' stories is better, by an LLM judge or by people's labels."""

from narrbench_plugin_preference.asking import Texts, ask_all, estimate_all, vote
from narrbench_plugin_preference.judge import PreferenceJudge
from narrbench_plugin_preference.labels import read_choice
from narrbench_plugin_preference.pairs import pair_runs
from narrbench_plugin_preference.scoring import (
    by_most_raters,
    follows_position,
    if_both_agree,
    longer,
)
from narrbench_plugin_preference.stories import Written, brief_of, stories_of

__all__ = [
    "PreferenceJudge",
    "Texts",
    "Written",
    "ask_all",
    "brief_of",
    "by_most_raters",
    "estimate_all",
    "follows_position",
    "if_both_agree",
    "longer",
    "pair_runs",
    "read_choice",
    "stories_of",
    "vote",
]
