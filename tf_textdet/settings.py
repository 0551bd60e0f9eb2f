"""The inference settings that every model file stores as JSON metadata."""

import json
import math
from dataclasses import asdict, dataclass, field
from typing import Any

from tf_textdet.errors import TextdetError

FORMAT_VERSION = 2  # Version 1 lacks `faint_threshold` in `decode`, and loads without conversion.
METADATA_KEY = "tf_textdet"
MIN_SIZE = 32
MAX_SIZE = 4096


@dataclass(frozen=True)
class Settings:
    """The preprocessing and decoding parameters of a model. The field names are the JSON keys.

    Attributes:
        method: The name of the detection method, which selects the decoder.
        size: An image is scaled to an area of `size` x `size` pixels.
        max_zoom: The upper limit of that scale factor.
        min_score: Detections scored at or below this are dropped.
        adaptive: Whether extreme image sizes and aspect ratios adjust the scale factor, and very
            small or large text triggers further inference passes.
        multiple: The input is padded on the right and at the bottom to a multiple of this.
        min_side: The minimum height and width of the padded input.
        decode: The keyword arguments of the method's decoder.
        format_version: The version of the model file format.

    Raises:
        TextdetError: If `size` or `min_score` is out of range.
    """

    method: str
    size: int = 1024
    max_zoom: float = 1.5
    min_score: float = 0.6
    adaptive: bool = True
    multiple: int = 32
    min_side: int = 32
    decode: dict[str, Any] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        if not MIN_SIZE <= self.size <= MAX_SIZE:
            raise TextdetError(f"`size` must be from {MIN_SIZE} to {MAX_SIZE}, not {self.size}")
        if not 0 <= self.min_score <= 1:
            raise TextdetError(f"`min_score` must be from 0 to 1, not {self.min_score}")

    def compute_scale(self, height: int, width: int) -> float:
        """Return the scale factor that `size` and `max_zoom` give an image of this shape."""
        return min(self.size / math.sqrt(height * width), self.max_zoom)

    def compute_padded_shape(self, height: int, width: int) -> tuple[int, int]:
        """Return the (height, width) to which a network input of this shape is padded."""
        padded_height, padded_width = (
            max(side + -side % self.multiple, self.min_side) for side in (height, width)
        )
        return padded_height, padded_width

    def to_json(self) -> str:
        """Serialize the settings for a model file's metadata."""
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes | None, source: object) -> "Settings":
        """Parse the settings of a model file.

        Args:
            text: The JSON metadata, or None if the model has none.
            source: The model's path or URL, for error messages.

        Raises:
            TextdetError: If the metadata is missing, corrupt or of a newer format version.
        """
        if text is None:
            raise TextdetError(f"{source}: not a tf-textdet model (it has no settings metadata)")
        try:
            values = json.loads(text)
            if values["format_version"] <= FORMAT_VERSION:
                return cls(**values)
        except (ValueError, TypeError, KeyError) as error:
            cause = str(error).replace("`", "")  # Stored keys must not become flags.
            raise TextdetError(f"{source}: its settings are corrupt ({cause})") from error
        raise TextdetError(
            f"{source}: has format version {values['format_version']}, newer than this "
            f"release's {FORMAT_VERSION}: upgrade tf-textdet"
        )
