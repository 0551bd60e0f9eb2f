"""Reading and patching the few fields of a .tflite file that detection needs.

LiteRT's generated schema is not used here, because importing it slows a cold start of 0.5 s of CPU
time by about 40 ms with cached bytecode, and by 160 ms or more without it (as `uv` installs it).
Export, where start-up does not matter, uses the schema, and a test compares the two.
"""

import struct

from flatbuffers import number_types
from flatbuffers.table import Table

from tf_textdet.settings import METADATA_KEY

# Field indices and tensor types from TFLite's schema.fbs, which only ever appends to them.
_MODEL_SUBGRAPHS = 2
_MODEL_BUFFERS = 4
_MODEL_METADATA = 6
_METADATA_NAME = 0
_METADATA_BUFFER = 1
_BUFFER_DATA = 0
_SUBGRAPH_TENSORS = 0
_SUBGRAPH_INPUTS = 1
_SUBGRAPH_OUTPUTS = 2
_TENSOR_TYPE = 1
_TENSOR_QUANTIZATION = 4
_QUANTIZATION_ZERO_POINT = 3
_TYPE_UINT8 = 3
_TYPE_INT8 = 9


def _read_root_table(content: bytes | bytearray) -> Table:
    return Table(content, struct.unpack_from("<I", content)[0])


def _get_field_offset(table: Table, field: int) -> int:
    """Return the offset of `field` from the start of `table`, or 0 if the field is absent."""
    return table.Offset(4 + 2 * field)


def _read_bytes(table: Table, field: int) -> bytes:
    return table.String(table.Pos + _get_field_offset(table, field))


def _read_tables(parent: Table, field: int) -> list[Table]:
    offset = _get_field_offset(parent, field)
    if not offset:
        return []
    positions = (parent.Vector(offset) + 4 * index for index in range(parent.VectorLen(offset)))
    return [Table(parent.Bytes, parent.Indirect(position)) for position in positions]


def read_metadata(content: bytes) -> bytes | None:
    """Return the metadata named `METADATA_KEY` in a TFLite model, or None if there is none."""
    model = _read_root_table(content)
    for entry in _read_tables(model, _MODEL_METADATA):
        if _read_bytes(entry, _METADATA_NAME) == METADATA_KEY.encode():
            position = entry.Pos + _get_field_offset(entry, _METADATA_BUFFER)
            (buffer_index,) = struct.unpack_from("<I", content, position)
            return _read_bytes(_read_tables(model, _MODEL_BUFFERS)[buffer_index], _BUFFER_DATA)
    return None


def _convert_tensor_to_int8(content: bytearray, tensor: Table) -> None:
    type_offset = _get_field_offset(tensor, _TENSOR_TYPE)
    if not type_offset or content[tensor.Pos + type_offset] != _TYPE_UINT8:
        return
    content[tensor.Pos + type_offset] = _TYPE_INT8
    position = tensor.Indirect(tensor.Pos + _get_field_offset(tensor, _TENSOR_QUANTIZATION))
    quantization = Table(content, position)
    offset = _get_field_offset(quantization, _QUANTIZATION_ZERO_POINT)
    zero_points = quantization.GetVectorAsNumpy(number_types.Int64Flags, offset)
    zero_points -= 128  # The array is a view of `content`.


def convert_io_to_int8(content: bytes) -> bytes:
    """Return a TFLite model whose uint8 input and outputs are shifted by -128 to int8.

    XNNPACK does not convert between the two types, and TFLite's single-threaded kernel for the
    conversion takes a tenth of a preset's inference time.
    """
    patched = bytearray(content)
    graph = _read_tables(_read_root_table(patched), _MODEL_SUBGRAPHS)[0]
    tensors = _read_tables(graph, _SUBGRAPH_TENSORS)
    for field in _SUBGRAPH_INPUTS, _SUBGRAPH_OUTPUTS:
        offset = _get_field_offset(graph, field)
        for index in graph.GetVectorAsNumpy(number_types.Int32Flags, offset):
            _convert_tensor_to_int8(patched, tensors[index])
    return bytes(patched)
