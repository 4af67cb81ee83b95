"""Prompts to a file and answers from files, in the OpenAI Batch format, as a narrbench provider."""

from narrbench_plugin_batch.provider import BatchProvider

__all__ = ["BatchProvider"]
