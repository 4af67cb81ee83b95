"""Replies on disk, one file each. A file appears whole or not at all, so runs need no lock."""

import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from narrbench_core.errors import InputError
from narrbench_core.formats.convert import from_json
from narrbench_core.formats.files import write_atomically
from narrbench_core.formats.json_text import JsonError, dump_json, fingerprint, parse_json
from narrbench_core.records.llm import Completion, Prompt

CACHE_FOLDER = ".narrbench-cache"


def cache_key(endpoint: str, prompt: Prompt, repeat: int) -> str:
    # The schema goes in as text, because the order of its properties steers a reply.
    schema = dump_json(prompt.schema).decode()
    sampling = prompt.max_tokens, prompt.temperature, prompt.variant, repeat
    return fingerprint(endpoint, prompt.model, prompt.system, prompt.user, schema, sampling)


class Replies(Protocol):
    """The cache as a call sees it. In another process, it is a proxy for the coordinator's."""

    async def recall(self, key: str) -> Completion | None: ...

    async def keep(self, key: str, reply: Completion) -> None: ...


class Cache:
    def __init__(self, folder: Path, warn: Callable[[str], object]) -> None:
        self._folder = folder / CACHE_FOLDER
        self._warn = warn
        self._made = False
        self._writer = uuid.uuid4().hex

    async def recall(self, key: str) -> Completion | None:
        return self.get(key)

    async def keep(self, key: str, reply: Completion) -> None:
        self.put(key, reply)

    def get(self, key: str) -> Completion | None:
        """A damaged entry is a miss, and the next reply replaces it."""
        try:
            with open(f"{self._folder}/{key}.json", "rb") as file:
                return from_json(Completion, parse_json(file.read()))
        except (OSError, JsonError, InputError):
            return None

    def put(self, key: str, reply: Completion) -> None:
        """A failure only warns, since raising would lose a reply that is already paid for."""
        try:
            if not self._made:
                self._folder.mkdir(mode=0o700, exist_ok=True)
                write_atomically(self._folder / ".gitignore", "*\n")
                self._made = True
            # Not `write_atomically`, whose checks cost a fifth of what the SDK takes for a call.
            draft = f"{self._folder}/{key}.{self._writer}.tmp"
            with open(draft, "wb") as file:
                file.write(dump_json(reply))
            os.replace(draft, f"{self._folder}/{key}.json")
        except (OSError, InputError):
            self._warn(f"{self._folder} cannot be written, so replies are not cached")
