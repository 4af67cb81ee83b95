"""The Messages API."""

from typing import ClassVar, Literal

from attrs import frozen

from narrbench_core import Completion, Json, JsonObject, Prompt, TransientError
from narrbench_plugin_service import SdkProvider, is_closed, token_count

#: A longer reply can take over ten minutes, which the service allows only on a stream.
_STREAM_ABOVE = 21_000
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
#: Any other reason, such as `refusal` or `schema_enforcement_failed`, is no answer either.
_FINISHES: dict[str | None, Literal["stop", "length"]] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    None: "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
}


@frozen(slots=False, kw_only=True)
class AnthropicProvider(SdkProvider):
    """Anthropic, or any server that speaks its Messages API."""

    sdk_name: ClassVar[str] = "anthropic"
    client_class: ClassVar[str] = "AsyncAnthropic"
    package: ClassVar[str] = "narrbench_plugin_anthropic"
    official_url: ClassVar[str] = "https://api.anthropic.com"

    default_model: str = "claude-haiku-5-5"
    #: "off" is for models that cannot follow a schema.
    structured_output: Literal["schema", "off"] = "schema"

    @property
    def reply_options(self) -> JsonObject:
        return {"body": self.extra_body, "form": self.structured_output}

    async def send(self, prompt: Prompt) -> str:
        options: JsonObject = {"system": prompt.system} if prompt.system else {}
        if prompt.temperature is not None:
            options["temperature"] = prompt.temperature  # The SDK no longer has the argument.
        options |= self.extra_body
        if prompt.schema is not None and (shape := self.schema_option(prompt.schema)):
            options["output_config"] = {"format": shape, **options.get("output_config", {})}
        request = {
            "model": prompt.model,
            "max_tokens": prompt.max_tokens,
            "messages": [{"role": "user", "content": prompt.user}],
        }
        if prompt.max_tokens > _STREAM_ABOVE:
            return await self._stream(request | {"extra_body": options})
        return await self.post("/v1/messages", request | options)

    def convert_schema(self, schema: JsonObject) -> JsonObject | None:
        if self.structured_output == "off" or not is_closed(schema):
            return None
        return {"type": "json_schema", "schema": self.sdk.transform_schema(schema)}

    def read(self, body: Json, prompt: Prompt) -> Completion:
        return Completion(
            "".join(block["text"] for block in body["content"] if block["type"] == "text"),
            _FINISHES.get(body.get("stop_reason"), "refusal"),
            *self.tokens(body),
        )

    def tokens(self, body: Json) -> tuple[int, int]:
        usage = body.get("usage")
        return token_count(usage, *_INPUT_COUNTS), token_count(usage, "output_tokens")

    async def _stream(self, request: JsonObject) -> str:
        async with self.client.messages.stream(**request) as stream:
            if "message_stop" not in {event.type async for event in stream}:
                raise TransientError("the reply's stream ended early")
            return str((await stream.get_final_message()).to_json(warnings=False))
