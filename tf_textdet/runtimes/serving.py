"""Selecting the TF Serving client for a URL."""

import re

from tf_textdet.errors import TextdetError
from tf_textdet.runtimes.base import Runtime
from tf_textdet.runtimes.serving_grpc import GrpcRuntime
from tf_textdet.runtimes.serving_rest import RestRuntime

_URL_PATTERN = re.compile(
    r"(?P<scheme>https?|grpcs?)://(?P<host>[^/@]+)(?:.*?/v1/models)?/(?P<name>[^/:]+)"
    r"(?:/versions/(?P<version>[0-9]+))?(?::predict)?/?",
    re.IGNORECASE,
)


def connect_to_server(url: str, timeout: float) -> Runtime:
    """Create the client for a served model, and fetch its settings.

    Args:
        url: http(s)://HOST/v1/models/NAME or grpc(s)://HOST/NAME, optionally with /versions/N.
        timeout: The timeout of each request, in seconds.

    Returns:
        The REST or gRPC client.

    Raises:
        TextdetError: If `url` is malformed, the request fails or the model is not tf-textdet's.
    """
    url_parts = _URL_PATTERN.fullmatch(url)
    if url_parts and url_parts["scheme"].lower().startswith("grpc"):
        return GrpcRuntime(url, timeout, url_parts)
    if url_parts and "/v1/models/" in url:
        return RestRuntime(url.rstrip("/").removesuffix(":predict"), timeout)
    raise TextdetError(
        f"{url}: invalid model URL: use http://host:8501/v1/models/NAME or grpc://host:8500/NAME"
    )
