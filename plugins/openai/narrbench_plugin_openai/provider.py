"""Chat Completions, which compatible servers speak too."""

import re
from contextlib import suppress
from typing import ClassVar, Literal

from attrs import frozen

from narrbench_core import Completion, Json, JsonError, JsonObject, Prompt, dump_json, parse_json
from narrbench_plugin_service import (
    SdkProvider,
    is_closed,
    strict_schema,
    token_count,
    without_added_nulls,
    without_bounds,
)

#: Gateways report a failure upstream as a choice that ended in this way.
_FAILED = {"error", "abort", "insufficient_system_resource"}
_BOUND_REFUSED = re.compile(r"invalid schema|(?:min|max)(?:imum|items|length)", re.IGNORECASE)


@frozen(slots=False, kw_only=True)
class OpenAIProvider(SdkProvider):
    """OpenAI, or any server that speaks its Chat Completions."""

    sdk_name: ClassVar[str] = "openai"
    client_class: ClassVar[str] = "AsyncOpenAI"
    package: ClassVar[str] = "narrbench_plugin_openai"
    official_url: ClassVar[str] = "https://api.openai.com/v1"

    default_model: str = "gpt-5.4-mini"
    #: "json" and "off" are for servers that cannot follow a schema.
    structured_output: Literal["schema", "json", "off"] = "schema"
    #: Some compatible servers know only the older name.
    length_parameter: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"

    @property
    def reply_options(self) -> JsonObject:
        return {"body": self.extra_body, "form": [self.structured_output, self.length_parameter]}

    @property
    def simpler_output(self) -> str:
        return "json" if self.structured_output == "schema" else "off"

    async def send(self, prompt: Prompt) -> str:
        body = self.request_body(prompt)
        try:
            return await self._post(body)
        except self.sdk.BadRequestError as error:
            if not (prompt.schema and _BOUND_REFUSED.search(error.response.text)):
                raise
            # Replies are held to the bounds here anyway. Later calls leave them out at once.
            plain = self.convert_schema(without_bounds(prompt.schema))
            if plain == body.get("response_format", plain):
                raise
            self._schema_options[dump_json(prompt.schema)] = plain
            return await self._post(self.request_body(prompt))

    def request_body(self, prompt: Prompt) -> JsonObject:
        messages = [{"role": "system", "content": prompt.system}] if prompt.system else []
        messages.append({"role": "user", "content": prompt.user})
        options: JsonObject = {self.length_parameter: prompt.max_tokens}
        if prompt.temperature is not None:
            options["temperature"] = prompt.temperature
        if prompt.schema is not None and self.structured_output != "off":
            options["response_format"] = self.schema_option(prompt.schema)
        return {"model": prompt.model, "messages": messages, **options, **self.extra_body}

    async def _post(self, body: JsonObject) -> str:
        # Left to itself, the client may sign with OPENAI_ADMIN_KEY.
        return await self.post("/chat/completions", body, security={"bearer_auth": True})

    def read(self, body: Json, prompt: Prompt) -> Completion:
        choice = body["choices"][0]
        message, reason = choice["message"], choice.get("finish_reason")
        if reason in _FAILED:
            raise LookupError(reason)
        text = message.get("content") or ""
        if not isinstance(text, str):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        tokens = self.tokens(body)
        if message.get("refusal") or reason == "content_filter":
            return Completion(str(message.get("refusal") or text), "refusal", *tokens)
        if reason in ("length", "model_length"):
            return Completion(text, "length", *tokens)
        if prompt.schema is not None and "null" in text:
            with suppress(JsonError):
                text = dump_json(without_added_nulls(parse_json(text), prompt.schema)).decode()
        return Completion(text, "stop", *tokens, self._ignored_limit(body.get("usage"), prompt))

    def tokens(self, body: Json) -> tuple[int, int]:
        """Gemini and xAI bill thinking, but count it only in the total."""
        usage = body.get("usage")
        read, written = token_count(usage, "prompt_tokens"), token_count(usage, "completion_tokens")
        return read, max(written, token_count(usage, "total_tokens") - read)

    def _ignored_limit(self, usage: Json, prompt: Prompt) -> str:
        written = token_count(usage, "completion_tokens")
        if written <= prompt.max_tokens or self.length_parameter == "max_tokens":
            return ""
        return (
            f"{prompt.model} wrote more than `max_tokens`, so a cap may be overrun. "
            f'Set `length_parameter = "max_tokens"` in {self.table}'
        )

    def convert_schema(self, schema: JsonObject) -> JsonObject:
        if self.structured_output == "json":
            return {"type": "json_object"}
        strict = is_closed(schema)
        shape = {"name": "reply", "strict": strict}
        return {
            "type": "json_schema",
            "json_schema": shape | {"schema": strict_schema(schema) if strict else schema},
        }
