"""A prompt and a model as the system under test."""

from narrbench_plugin_llm.calling import complete_all
from narrbench_plugin_llm.generator import LlmGenerator

__all__ = ["LlmGenerator", "complete_all"]
