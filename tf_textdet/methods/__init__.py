"""The detection methods. Each is a package with `decode`, `serving` and `config` modules.

The modules are imported on demand, so that detection imports neither Pydantic nor Keras.
"""

import importlib
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING

from tf_textdet.detections import Detections
from tf_textdet.errors import TextdetError

if TYPE_CHECKING:
    from tf_textdet.methods.config import MethodConfig

METHODS = ("cohesion", "regression")

Decoder = Callable[..., Detections]


def _import_method_module(method: str, module_name: str) -> ModuleType:
    if method not in METHODS:
        raise TextdetError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    return importlib.import_module(f"{__name__}.{method}.{module_name}")


def get_decoder(method: str) -> Decoder:
    """Return the method's `decode_outputs(outputs, shape_hw, min_score, **settings.decode)`.

    Raises:
        TextdetError: `method` is not in `METHODS`.
    """
    return _import_method_module(method, "decode").decode_outputs


def get_response_decoder(method: str) -> Decoder:
    """Return the method's `decode_response`: as `get_decoder`, for a SavedModel's response.

    Raises:
        TextdetError: `method` is not in `METHODS`.
    """
    return _import_method_module(method, "serving").decode_response


def get_config_class(method: str) -> "type[MethodConfig]":
    """Return the method's config class, which also builds its targets, network and losses.

    Raises:
        TextdetError: `method` is not in `METHODS`.
    """
    return _import_method_module(method, "config").CONFIG_CLASS
