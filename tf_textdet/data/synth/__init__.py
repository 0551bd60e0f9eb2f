"""Synthetic text images with exact labels: scenes with signs, and documents.

A seed determines an image, so the order of the calls to the random generator is part of the
behavior. Named constants are the probabilities and thresholds that set the data's composition.
The ranges of sizes and colors stay beside the drawing code that they parameterize.
"""

from tf_textdet.data.synth.generator import SyntheticTextGenerator
from tf_textdet.data.synth.scene import Scene

__all__ = ["Scene", "SyntheticTextGenerator"]
