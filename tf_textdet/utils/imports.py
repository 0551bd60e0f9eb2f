"""Importing optional dependencies and deep learning frameworks."""

import importlib
import os
import sys
from types import ModuleType

from tf_textdet.errors import TextdetError
from tf_textdet.utils.native_output import suppress_native_output


def import_optional(module_name: str, extra: str) -> ModuleType:
    """Import an optional dependency.

    Args:
        module_name: The module to import.
        extra: The extra of tf-textdet that installs it.

    Raises:
        TextdetError: If the module is not installed. The message gives the install command.
    """
    try:
        return importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise TextdetError(
            f'{error.name} is not installed: run pip install ".[{extra}]" '
            "in the tf-textdet directory"
        ) from error


def import_framework(module_name: str = "keras", extra: str = "train") -> ModuleType:
    """Import Keras or TensorFlow as `import_optional` does, with minimal start-up logging."""
    if sys.modules.get(module_name):
        return sys.modules[module_name]
    from tf_textdet.utils.onednn import disable_onednn_if_slow

    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    disable_onednn_if_slow()
    with suppress_native_output():
        module = import_optional(module_name, extra)
        if tensorflow := sys.modules.get("tensorflow"):
            tensorflow.get_logger().setLevel("ERROR")
            tensorflow.config.list_physical_devices()  # Device discovery also logs, once.
    return module
