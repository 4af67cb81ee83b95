"""What the narrbench plugins that call a web service share."""

from narrbench_plugin_service.addresses import check_url, public_url
from narrbench_plugin_service.faults import CONNECT_TIMEOUT, Faults, header_value
from narrbench_plugin_service.provider import SdkProvider, token_count
from narrbench_plugin_service.schemas import (
    is_closed,
    strict_schema,
    without_added_nulls,
    without_bounds,
)
from narrbench_plugin_service.transport import NO_PROXY_FOR_LOOPBACK

__all__ = [
    "CONNECT_TIMEOUT",
    "NO_PROXY_FOR_LOOPBACK",
    "Faults",
    "SdkProvider",
    "check_url",
    "header_value",
    "is_closed",
    "public_url",
    "strict_schema",
    "token_count",
    "without_added_nulls",
    "without_bounds",
]
