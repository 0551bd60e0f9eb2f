"""Post-processing of a converted TFLite flatbuffer."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from tf_textdet.settings import METADATA_KEY

_MAX_TENSOR_NAME_LENGTH = 60


def add_metadata(content: bytes, settings_json: str, min_side: int = 32) -> bytes:
    """Add the settings to a TFLite model, set its initial input shape and shorten tensor names.

    Args:
        content: The content of the .tflite file.
        settings_json: The text to store under `METADATA_KEY`.
        min_side: The initial height and width of a dynamic input.

    Returns:
        The new file content.
    """
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    buffer = schema.BufferT()
    buffer.data = np.frombuffer(settings_json.encode(), np.uint8)
    entry = schema.MetadataT()
    entry.name = METADATA_KEY
    entry.buffer = len(model.buffers)
    model.buffers.append(buffer)
    model.metadata = [entry, *(model.metadata or [])]

    graph = model.subgraphs[0]
    input_tensor = graph.tensors[graph.inputs[0]]
    # The converter initializes dynamic dimensions to 1, which is too small for the network.
    if input_tensor.shapeSignature is not None:
        input_tensor.shape = [1, min_side, min_side, 3]
    for tensor in graph.tensors:  # The name of a fused tensor can be kilobytes long.
        tensor.name = tensor.name.split(b";")[0][-_MAX_TENSOR_NAME_LENGTH:]

    builder = flatbuffers.Builder(len(content))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
