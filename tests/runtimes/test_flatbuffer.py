import pytest
from ai_edge_litert import schema_py_generated as schema

from tf_textdet.export.tflite_metadata import add_metadata
from tf_textdet.presets import DEFAULT_PRESET, get_preset_path
from tf_textdet.runtimes.flatbuffer import convert_io_to_int8, read_metadata


@pytest.fixture(scope="module")
def content():
    return get_preset_path(DEFAULT_PRESET, ".tflite").read_bytes()


def read_io_types_and_zero_points(content):
    graph = schema.ModelT.InitFromPackedBuf(content, 0).subgraphs[0]
    tensors = [graph.tensors[index] for index in (*graph.inputs, *graph.outputs)]
    return [(tensor.type, tensor.quantization.zeroPoint[0]) for tensor in tensors]


def test_read_metadata_reads_what_generated_schema_wrote(content):
    assert read_metadata(add_metadata(content, '{"key": 1}')) == b'{"key": 1}'


def test_convert_io_to_int8_agrees_with_generated_schema(content):
    expected = [
        (schema.TensorType.INT8, zero_point - 128)
        for _, zero_point in read_io_types_and_zero_points(content)
    ]
    assert read_io_types_and_zero_points(convert_io_to_int8(content)) == expected
