"""The serializable Keras layers. Importing this package registers them with Keras."""

from tf_textdet.layers.depthwise import Depthwise
from tf_textdet.layers.layer_scale import LayerScale
from tf_textdet.layers.normalization import BatchNorm
from tf_textdet.layers.subpixel import SubPixel

__all__ = ["BatchNorm", "Depthwise", "LayerScale", "SubPixel"]
