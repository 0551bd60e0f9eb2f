"""The logic that the REST and gRPC clients share."""

from abc import abstractmethod
from typing import Any

import cv2
import numpy as np

from tf_textdet.errors import TextdetError
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings

Response = dict[str, np.ndarray]
_MAX_CAUSE_LENGTH = 300


class ServingRuntime(Runtime):
    """A client of TF Serving. A failed request raises `TextdetError`.

    The client resizes and decodes, so a server gives the same detections as a local file.

    Args:
        url: The model's URL.
        timeout: The timeout of each request, in seconds.
    """

    returns_encoded_response = True

    def __init__(self, url: str, timeout: float) -> None:
        self._url = url
        self._timeout = timeout
        response = self._predict("settings", {"request": 0})
        settings_json = response["settings"].item() if "settings" in response else None
        self.settings = Settings.from_json(settings_json, url)

    @abstractmethod
    def _predict(self, signature: str, inputs: dict[str, Any]) -> Response:
        """Send `inputs` as a batch of one, and return the outputs without the batch axis."""

    def _make_error(self, cause: str) -> TextdetError:
        message = " ".join(cause.split())[:_MAX_CAUSE_LENGTH]
        if "settings" in cause:  # The server reports that the model lacks this signature.
            message = f"not a tf-textdet model: {message}"
        return TextdetError(f"{self._url}: {message}")

    def _make_timeout_error(self) -> TextdetError:
        return self._make_error(f"timeout: no response within {self._timeout:g} s")

    def _make_connection_error(self, cause: object) -> TextdetError:
        return self._make_error(f"cannot reach the server ({cause})")

    def __call__(self, pixels: np.ndarray, min_score: float) -> Response:
        # BMP is lossless and fast to encode, and the server can batch strings of different lengths.
        encoded = cv2.imencode(".bmp", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes()
        return self._predict("prepared", {"image_bytes": encoded, "min_score": float(min_score)})
