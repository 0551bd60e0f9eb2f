"""The interface of a runtime."""

from abc import ABC, abstractmethod

import numpy as np

from tf_textdet.settings import Settings


class Runtime(ABC):
    """A loaded model.

    Attributes:
        settings: The settings stored in the model.
        fixed_shape_hw: The required input shape, or None if it is dynamic.
        returns_encoded_response: Whether a call returns the method's compact server response
            instead of the network outputs.
    """

    settings: Settings
    fixed_shape_hw: tuple[int, int] | None = None
    returns_encoded_response: bool = False

    @abstractmethod
    def __call__(self, pixels: np.ndarray, min_score: float) -> dict[str, np.ndarray]:
        """Run the model on one image. Implementations are thread-safe.

        Args:
            pixels: (height, width, 3) uint8 RGB, padded as `settings` or `fixed_shape_hw` require.
            min_score: An encoded response may omit candidates with this score or less.

        Returns:
            The outputs by name, without a batch axis.
        """
