"""What every LLM judge shares: prompts, fencing, checked quotes and votes."""

from narrbench_plugin_judging.fence import Fence, places
from narrbench_plugin_judging.fields import case_fields, text_fields
from narrbench_plugin_judging.judge import PromptJudge
from narrbench_plugin_judging.passage import Passage
from narrbench_plugin_judging.prompt_files import FALLBACK, fill_prompt, find_prompt, read_prompt

__all__ = [
    "FALLBACK",
    "Fence",
    "Passage",
    "PromptJudge",
    "case_fields",
    "fill_prompt",
    "find_prompt",
    "places",
    "read_prompt",
    "text_fields",
]
