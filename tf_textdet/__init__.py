"""Find every word in a photo as a polygon."""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.6.0"  # The build reads the distribution's version from this line.
__all__ = ["Detections", "Detector", "LazyImage", "StreamResult", "TextdetError", "load_image"]

# Type checkers see the real definitions and no `__getattr__`, so they report misspelled names.
if TYPE_CHECKING:
    from tf_textdet.detections import Detections
    from tf_textdet.detector import Detector, StreamResult
    from tf_textdet.errors import TextdetError
    from tf_textdet.images.decoding import load_image
    from tf_textdet.images.lazy_image import LazyImage
else:
    _DEFINING_MODULES = {
        "Detections": "tf_textdet.detections",
        "Detector": "tf_textdet.detector",
        "LazyImage": "tf_textdet.images.lazy_image",
        "StreamResult": "tf_textdet.detector",
        "TextdetError": "tf_textdet.errors",
        "load_image": "tf_textdet.images.decoding",
    }

    def __getattr__(name: str) -> object:
        """Import a public name on first use, so that `textdet --help` does not import NumPy."""
        if name not in _DEFINING_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_DEFINING_MODULES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
