"""Telling from a reply's token count that the server cut the prompt, as Ollama silently does."""

import re

from narrbench_core import HAN, Prompt, StopRun

#: No server is set up with a smaller context, and one with a prompt cache may count very few.
_SMALLEST_CONTEXT = 2040
#: Context sizes are multiples of this, and a cut prompt ends within a few tokens of one.
_CONTEXT_STEP, _NEAR = 512, 8
#: No tokenizer puts more into one token than a word, or two Chinese characters.
_ONE_TOKEN_AT_LEAST = re.compile(rf"[{HAN}]{{2}}|[^\W{HAN}]+")
#: What a probe adds to a prompt. The count of a prompt that was read whole grows by as many.
PROBE_WORDS = 64


def is_surely_cut(prompt: Prompt, counted: int) -> bool:
    if counted < _SMALLEST_CONTEXT:
        return False
    # A tenth is left for the rare token that spans two words.
    return counted < 0.9 * len(_ONE_TOKEN_AT_LEAST.findall(f"{prompt.system} {prompt.user}"))


def may_be_cut(counted: int) -> bool:
    """Whether the count is just what a full context would give."""
    return counted >= _SMALLEST_CONTEXT and (counted + _NEAR) % _CONTEXT_STEP <= 2 * _NEAR


def cut_prompt(url: str, counted: int) -> StopRun:
    return StopRun(
        f"{url} cut the prompt to its context of about {counted:,} tokens, so the model did not "
        "see all of it. Give the server a longer context (for Ollama, start it with "
        f"OLLAMA_CONTEXT_LENGTH=65536), or for a book set `max_chars = {counted // 2}` in the "
        "generator's table"
    )
