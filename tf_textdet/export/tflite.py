"""Conversion to TFLite: float32, float16 or full-integer int8, with builtin operators only."""

import tempfile

import keras
import tensorflow as tf

from tf_textdet.export.graph_rewriting import ActivationRanges, rewrite_for_conversion
from tf_textdet.export.tflite_metadata import add_metadata
from tf_textdet.settings import Settings


def convert_to_tflite(
    model: keras.Model,
    settings: Settings,
    format: str,
    ranges: ActivationRanges,
    shape_hw: tuple[int, int] | None,
) -> bytes:
    """Convert an inference model to a TFLite flatbuffer.

    Args:
        model: The inference model.
        settings: The settings to store in the metadata.
        format: "tflite", "tflite-fp16" or "tflite-int8".
        ranges: The activation ranges, which only "tflite-int8" uses.
        shape_hw: A fixed input shape, or None for any.

    Returns:
        The file content. Its input is (1, height, width, 3) "pixels". The input and the outputs
        are uint8 for "tflite-int8", and float32 otherwise.
    """
    rewritten = rewrite_for_conversion(model, ranges if format == "tflite-int8" else None, shape_hw)
    archive = keras.export.ExportArchive()
    archive.track(rewritten)
    input_spec = tf.TensorSpec((1, *rewritten.input.shape[1:]), tf.float32, "pixels")
    archive.add_endpoint("serving_default", lambda pixels: rewritten(pixels), [input_spec])
    with tempfile.TemporaryDirectory() as directory:
        archive.write_out(directory, verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(directory)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
        if format != "tflite":
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
        if format == "tflite-fp16":
            converter.target_spec.supported_types = [tf.float16]
        if format == "tflite-int8":
            converter.inference_input_type = tf.uint8
            converter.inference_output_type = tf.uint8
        return add_metadata(converter.convert(), settings.to_json(), settings.min_side)
