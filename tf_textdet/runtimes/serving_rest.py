"""The REST client of TF Serving."""

import base64
import json
import urllib.error
import urllib.request
from http.client import HTTPException
from typing import Any

import numpy as np

from tf_textdet.errors import format_error
from tf_textdet.runtimes.serving_base import Response, ServingRuntime

_MAX_ERROR_BODY_BYTES = 999


def _encode_request(signature: str, inputs: dict[str, Any]) -> bytes:
    instance = {
        name: {"b64": base64.b64encode(value).decode()} if isinstance(value, bytes) else value
        for name, value in inputs.items()
    }
    # The row format is used because TF Serving puts each number of a columnar response on a line.
    return json.dumps({"signature_name": signature, "instances": [instance]}).encode()


def _decode_value(value: Any) -> np.ndarray:
    if isinstance(value, dict):
        return np.array(base64.b64decode(value["b64"]), object)
    return np.array(value)


class RestRuntime(ServingRuntime):
    """Posts JSON requests to the model's `:predict` endpoint."""

    def _predict(self, signature: str, inputs: dict[str, Any]) -> Response:
        request = urllib.request.Request(
            f"{self._url}:predict",
            _encode_request(signature, inputs),
            {"Content-Type": "application/json"},
        )
        try:
            with urllib.request.urlopen(request, timeout=self._timeout) as response:
                outputs = dict(json.load(response)["predictions"][0])
        except urllib.error.HTTPError as error:
            with error:
                body = error.read(_MAX_ERROR_BODY_BYTES).decode(errors="replace")
            raise self._make_error(f"HTTP {error.code} {body}") from error
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise self._make_timeout_error() from error
            raise self._make_connection_error(cause) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self._make_error(
                f"not a response from a tf-textdet model ({format_error(error)})"
            ) from error
        return {name: _decode_value(value) for name, value in outputs.items()}
