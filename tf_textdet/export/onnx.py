"""Conversion to ONNX, with tf2onnx."""

import keras
import tensorflow as tf

from tf_textdet.export.graph_rewriting import rewrite_for_conversion
from tf_textdet.settings import METADATA_KEY, Settings
from tf_textdet.utils.imports import import_optional

OPSET = 17


def convert_to_onnx(
    model: keras.Model, settings: Settings, shape_hw: tuple[int, int] | None
) -> bytes:
    """Convert an inference model to a serialized ONNX model.

    Args:
        model: The inference model.
        settings: The settings to store in the metadata.
        shape_hw: A fixed input shape, or None for any.

    Returns:
        The file content. Its input is (batch, height, width, 3) uint8 "pixels".
    """
    rewritten = rewrite_for_conversion(model, None, shape_hw)
    signature = [tf.TensorSpec(rewritten.input.shape, tf.uint8, "pixels")]
    function = tf.function(lambda pixels: rewritten(tf.cast(pixels, tf.float32)), autograph=False)
    # In about one run in ten, this pass leaves a one-channel output with an extra axis.
    # `from_function` has no parameter to select passes.
    import_optional("tf2onnx.optimizer", "train")._get_optimizers().pop("reshape_optimizer", None)
    converter = import_optional("tf2onnx.convert", "train")
    converted, _ = converter.from_function(function, signature, OPSET)
    converted.metadata_props.add(key=METADATA_KEY, value=settings.to_json())
    return bytes(converted.SerializeToString())
