"""An LLM's reading of a book: the prompts, the rounds, and the check of what it cites."""
