"""What a provider on an official SDK does, whichever SDK it is."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from importlib import import_module, resources
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar
from urllib.parse import parse_qsl

from attrs import evolve, field, frozen

from narrbench_core import (
    CaseError,
    Completion,
    InputError,
    Json,
    JsonError,
    JsonObject,
    NarrbenchError,
    Price,
    Prompt,
    StopRun,
    TransientError,
    dump_json,
    fingerprint,
    from_json,
    parse_json,
    read_toml,
    remember_secrets,
)
from narrbench_plugin_service.addresses import check_url, is_url, public_url
from narrbench_plugin_service.advice import advice_for
from narrbench_plugin_service.faults import CONNECT_TIMEOUT, Faults, header_value
from narrbench_plugin_service.transport import NO_PROXY_FOR_LOOPBACK, limit_reply
from narrbench_plugin_service.truncation import PROBE_WORDS, cut_prompt, is_surely_cut, may_be_cut

#: The SDKs insist on a key, though a local server wants none.
_NO_KEY = "none"
_WRONG_SHAPE = (JsonError, LookupError, TypeError, AttributeError)
_SNAPSHOT = re.compile(r"-\d{4}-?\d\d-?\d\d$")


@frozen(slots=False, kw_only=True)
class SdkProvider(ABC):
    """Subclass it with the three abstract methods, beside a `prices.toml`."""

    #: The SDK's module. In capitals, it begins the names of its environment variables.
    sdk_name: ClassVar[str]
    client_class: ClassVar[str]
    package: ClassVar[str]
    official_url: ClassVar[str]

    base_url: str | None = field(default=None, validator=check_url, repr=False)
    #: The environment variable that holds the key, if not the SDK's usual one.
    api_key_env: str | None = field(default=None)
    #: Dollars per million tokens, by model. They beat the built-in ones.
    prices: Mapping[str, Price] = field(factory=dict)
    #: Further keys for the body of every request.
    extra_body: Mapping[str, Any] = field(factory=dict)

    @api_key_env.validator
    def _names_a_variable(self, _attribute: object, name: str | None) -> None:
        if name is not None and not name.isidentifier():
            raise ValueError("api_key_env must be the name of an environment variable, not a key")

    @abstractmethod
    async def send(self, prompt: Prompt) -> str:
        """The body of the reply."""

    @abstractmethod
    def read(self, body: Json, prompt: Prompt) -> Completion:
        """A body of the wrong shape may raise LookupError, TypeError or AttributeError."""

    @abstractmethod
    def convert_schema(self, schema: JsonObject) -> JsonObject | None:
        """What asks the service for this shape of reply, if anything can."""

    @property
    def reply_options(self) -> JsonObject:
        """The options that can change a reply."""
        return dict(self.extra_body)

    @cached_property
    def endpoint(self) -> str:
        query = self._url.partition("?")[2]
        return f"{self.sdk_name} {public_url(self._url)} {fingerprint(query, self.reply_options)}"

    def price(self, model: str) -> Price | None:
        """A dated snapshot costs what its model does."""
        names = model, _SNAPSHOT.sub("", model)
        tables = self.prices, self._built_in_prices
        return next((table[name] for table in tables for name in names if name in table), None)

    def connect(self) -> object:
        """Loads the SDK and finds the key."""
        return self.client

    @property
    def has_key(self) -> bool:
        return bool(os.environ.get(self._key_variable, "").strip())

    @property
    def has_address(self) -> bool:
        """Whether the user has pointed it at a server other than the official one."""
        return public_url(self._url) != self.official_url

    def tokens(self, body: Json) -> tuple[int, int]:
        """The input and output tokens that a body reports, with or without a completion."""
        return 0, 0

    async def complete(self, prompt: Prompt) -> Completion:
        reply = await self._complete(prompt)
        counted = reply.input_tokens
        if not self.has_address:
            return reply
        cut = is_surely_cut(prompt, counted)
        if not cut and may_be_cut(counted):
            longer = evolve(prompt, user=prompt.user + " and" * PROBE_WORDS, max_tokens=16)
            probe = await self._complete(longer)
            cut = probe.input_tokens < counted + PROBE_WORDS / 2
            reply = evolve(reply, input_tokens=counted + probe.input_tokens)
        if cut:
            error = cut_prompt(self._faults.url, counted)
            error.billed = reply.input_tokens, reply.output_tokens
            raise error
        return reply

    async def _complete(self, prompt: Prompt) -> Completion:
        faults = self._faults
        import httpx2

        remember_secrets(faults.secrets)
        try:
            body = await self.send(prompt)
        except self.sdk.APIStatusError as error:
            response = error.response
            if response.is_success:
                broken = TransientError(
                    f"{faults.url} failed in mid-reply: {faults.quote(str(error))}"
                )
                broken.billed = None
                raise broken from None
            status, headers = response.status_code, response.headers
            raise self._refusal(status, headers, response.text, prompt) from None
        except (self.sdk.APIConnectionError, httpx2.HTTPError) as error:
            ours = isinstance(error.__cause__, CaseError) and error.__cause__
            raise ours or faults.of_connection(error) from None
        try:
            return self.read(parse_json(body), prompt)
        except _WRONG_SHAPE:
            raise self._no_completion(body, prompt) from None

    def _refusal(
        self, status: int, headers: Mapping[str, str], body: str, prompt: Prompt
    ) -> NarrbenchError:
        faults = self._faults
        if status in (400, 422) and (
            advice := advice_for(body, prompt, self.table, self.simpler_output)
        ):
            said = faults.quote(body).rstrip(". ")
            return StopRun(f"{faults.url} answered {status}: {said}. {advice}")
        return faults.of_status(status, headers, body)

    def _no_completion(self, body: str, prompt: Prompt) -> NarrbenchError:
        """Gateways answer 200 with an error of their own when the model behind them fails."""
        said = f"{self._faults.url} sent no completion: {self._faults.quote(body)}"
        error: NarrbenchError = TransientError(said)
        with suppress(*_WRONG_SHAPE):
            if 400 <= (status := parse_json(body)["error"]["code"]) < 500:
                error = self._refusal(status, {}, body, prompt)
        with suppress(*_WRONG_SHAPE):
            error.billed = self.tokens(parse_json(body))
        return error

    @property
    def table(self) -> str:
        """How a message names this provider's options."""
        return f"the provider's table, such as [providers.{self.sdk_name}]"

    @property
    def simpler_output(self) -> str:
        """The `structured_output` to advise when the present one is refused."""
        return "off"

    def schema_option(self, schema: JsonObject) -> JsonObject | None:
        """The schema in the service's form, worked out once: a run sends the same few each time."""
        key = dump_json(schema)
        if key not in self._schema_options:
            self._schema_options[key] = self.convert_schema(schema)
        return self._schema_options[key]

    async def post(self, path: str, body: JsonObject, **options: Any) -> str:
        """Through the SDK's client, past its typed layer, which walks every prompt and reply."""
        import httpx2

        response = await self.client.post(
            path, cast_to=httpx2.Response, content=dump_json(body), options=options
        )
        return str(response.text)

    async def close(self) -> None:
        if "client" in self.__dict__:
            await self.client.close()

    @cached_property
    def sdk(self) -> ModuleType:
        return import_module(self.sdk_name)

    @cached_property
    def client(self) -> Any:
        key = self._key
        url, _, query = self._url.partition("?")
        is_azure = "api-version=" in query or ".azure." in public_url(url)
        return getattr(self.sdk, self.client_class)(
            api_key=key,
            base_url=url,
            default_query=dict(parse_qsl(query)),
            default_headers={"api-key": key} if is_azure else None,
            max_retries=0,  # The harness retries, where its rate limit can see it.
            timeout=self.sdk.Timeout(None, connect=CONNECT_TIMEOUT),
            http_client=self.sdk.DefaultAsyncHttpxClient(
                follow_redirects=False,
                mounts=NO_PROXY_FOR_LOOPBACK,
                event_hooks={"response": [limit_reply]},
            ),
        )

    @cached_property
    def _schema_options(self) -> dict[bytes, JsonObject | None]:
        return {}

    @cached_property
    def _url(self) -> str:
        variable = f"{self.sdk_name.upper()}_BASE_URL"
        url = self.base_url or os.environ.get(variable, "").strip() or self.official_url
        if not is_url(url):
            raise InputError(f"{variable} is not an address. Begin it with http:// or https://.")
        return url

    @property
    def _key_variable(self) -> str:
        return self.api_key_env or f"{self.sdk_name.upper()}_API_KEY"

    @cached_property
    def _key(self) -> str:
        if key := header_value(os.environ.get(self._key_variable, ""), self._key_variable):
            return key
        if self.api_key_env is None and self.has_address:
            return _NO_KEY
        raise StopRun(
            f"{self._key_variable} is not set. Set it to your key; a local server needs none, "
            f"only `base_url` under [providers.{self.sdk_name}]"
        )

    @cached_property
    def _faults(self) -> Faults:
        advice = f"Check {self._key_variable}", "Check the model's name, and `base_url`"
        return Faults.of(self._url, *advice, [self._key])

    @cached_property
    def _built_in_prices(self) -> dict[str, Price]:
        table = read_toml(Path(str(resources.files(self.package)), "prices.toml"))
        return {model: from_json(Price, price) for model, price in table.items()}


def token_count(usage: Json, *keys: str) -> int:
    """The sum of these counts. Some servers send none, or null."""
    counts = (usage.get(key) for key in keys) if isinstance(usage, dict) else ()
    return sum(count for count in counts if isinstance(count, int) and count > 0)
