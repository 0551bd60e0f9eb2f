"""Conversion to a SavedModel for TF Serving. docs/serving.md documents the signatures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from tf_textdet.export import graph_images
from tf_textdet.export.warmup import WARMUP_FILE, write_warmup_requests
from tf_textdet.methods.config import MethodConfig
from tf_textdet.runtimes.saved_model import SETTINGS_FILE
from tf_textdet.settings import Settings

Tensors = dict[str, tf.Tensor]


def _map_rows(function: Callable[..., Tensors], *batches: Any) -> Tensors:
    """Apply `function` to each row of `batches`. Results of different lengths are zero-padded."""
    row_specs = tf.nest.map_structure(lambda x: tf.TensorSpec(x.shape[1:], x.dtype), batches)
    traced = tf.function(function, autograph=False).get_concrete_function(*row_specs)
    row_outputs = traced.structured_outputs
    ragged_names = {name for name, x in row_outputs.items() if not x.shape.is_fully_defined()}
    output_specs = {
        name: tf.RaggedTensorSpec(x.shape, x.dtype, 0)
        if name in ragged_names
        else tf.TensorSpec(x.shape, x.dtype)
        for name, x in row_outputs.items()
    }
    outputs = tf.map_fn(lambda row: function(*row), batches, fn_output_signature=output_specs)
    return {name: x.to_tensor() if name in ragged_names else x for name, x in outputs.items()}


class _Signatures:
    """The `serve_*` methods are the signatures. The private methods process one row of a batch."""

    def __init__(self, model: keras.Model, method: MethodConfig, settings: Settings) -> None:
        self.model = model
        self.method = method
        self.settings = settings

    def serve_files(self, image_bytes: tf.Tensor) -> Tensors:
        """Detect text in (batch,) encoded files, after EXIF orientation and resizing."""
        return _map_rows(self._detect_in_file, image_bytes)

    def serve_prepared_files(self, image_bytes: tf.Tensor, min_score: tf.Tensor) -> Tensors:
        """Detect text in (batch,) encoded files that the client has oriented and resized."""
        return _map_rows(self._detect_in_prepared_file, image_bytes, min_score)

    def serve_pixels(self, pixels: tf.Tensor, min_score: tf.Tensor) -> Tensors:
        """Detect text in (batch, height, width, 3) uint8 `pixels`, in one call of the network."""
        pixels = graph_images.pad_images(pixels, self.settings)
        shape_hw = tf.shape(pixels)[1:3]
        return _map_rows(partial(self._encode_response, shape_hw), self.model(pixels), min_score)

    def serve_settings(self, request: tf.Tensor) -> Tensors:
        """Return the settings once for each element of `request`, whose values are ignored."""
        # There are two outputs because the REST API omits the name of a single output.
        values = {
            "settings": self.settings.to_json(),
            "format_version": self.settings.format_version,
        }
        return {name: tf.fill(tf.shape(request), value) for name, value in values.items()}

    def _encode_response(self, shape_hw: tf.Tensor, outputs: Tensors, min_score: Any) -> Tensors:
        shape_hw = tf.ensure_shape(shape_hw, [2])
        return {
            **self.method.encode_response(outputs, shape_hw, min_score),
            "input_shape": shape_hw,
        }

    def _detect_in_image(self, pixels: tf.Tensor, min_score: Any) -> Tensors:
        batch = graph_images.pad_images(pixels[None], self.settings)
        outputs = {name: value[0] for name, value in self.model(batch).items()}
        return self._encode_response(tf.shape(batch)[1:3], outputs, min_score)

    def _detect_in_prepared_file(self, encoded: tf.Tensor, min_score: tf.Tensor) -> Tensors:
        return self._detect_in_image(graph_images.decode_image(encoded), min_score)

    def _detect_in_file(self, encoded: tf.Tensor) -> Tensors:
        original = graph_images.decode_oriented_image(encoded)
        pixels = graph_images.scale_image(original, self.settings)
        scale_xy = tf.cast(tf.shape(pixels)[1::-1] / tf.shape(original)[1::-1], tf.float32)
        response = self._detect_in_image(pixels, self.settings.min_score)
        return {**response, "scale": tf.ensure_shape(scale_xy, [2])}


def write_saved_model(
    model: keras.Model, method: MethodConfig, settings: Settings, path: Path
) -> None:
    """Write one version of a SavedModel, with its settings and warm-up requests.

    The first axis of every input and output is the batch axis, as server-side batching requires.

    Args:
        model: The inference model, for any input shape.
        method: The method, which encodes the network outputs as a compact response.
        settings: The settings to store in the model.
        path: The directory to create.
    """
    image_bytes_spec = tf.TensorSpec([None], tf.string, "image_bytes")
    min_score_spec = tf.TensorSpec([None], name="min_score")
    pixels_spec = tf.TensorSpec(model.input.shape, tf.uint8, "pixels")
    request_spec = tf.TensorSpec([None], tf.int32, "request")
    signatures = _Signatures(model, method, settings)
    archive = keras.export.ExportArchive()
    archive.track(model)
    archive.add_endpoint("serving_default", signatures.serve_files, [image_bytes_spec])
    archive.add_endpoint(
        "prepared", signatures.serve_prepared_files, [image_bytes_spec, min_score_spec]
    )
    archive.add_endpoint("pixels", signatures.serve_pixels, [pixels_spec, min_score_spec])
    archive.add_endpoint("settings", signatures.serve_settings, [request_spec])
    archive.write_out(str(path), verbose=False)
    (path / SETTINGS_FILE).parent.mkdir(exist_ok=True)
    (path / SETTINGS_FILE).write_text(settings.to_json())
    write_warmup_requests(path / WARMUP_FILE)
