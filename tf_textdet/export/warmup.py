"""The requests that TF Serving runs to warm up a SavedModel before it serves it."""

from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from tf_textdet.images.encoding import encode_image
from tf_textdet.utils.imports import import_optional

WARMUP_FILE = "assets.extra/tf_serving_warmup_requests"


def write_warmup_requests(path: Path) -> None:
    """Write a TFRecord file with one request for each signature."""
    prediction_log = import_optional("tensorflow_serving.apis.prediction_log_pb2", "train")
    image = np.full((736, 1280, 3), 128, np.uint8)
    inputs_by_signature: dict[str, dict[str, Any]] = {
        "serving_default": {"image_bytes": [encode_image(image)]},
        "prepared": {"image_bytes": [encode_image(image, "PNG")], "min_score": [0.5]},
        "pixels": {"pixels": image[None, :64, :64], "min_score": [0.5]},
        "settings": {"request": [0]},
    }
    with tf.io.TFRecordWriter(str(path)) as writer:
        for signature, inputs in inputs_by_signature.items():
            record = prediction_log.PredictionLog()
            request = record.predict_log.request
            request.model_spec.name = "textdet"
            request.model_spec.signature_name = signature
            for name, value in inputs.items():
                request.inputs[name].CopyFrom(tf.make_tensor_proto(value))
            writer.write(record.SerializeToString())
