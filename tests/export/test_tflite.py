import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from safetensors import safe_open
from support.export import (
    COHESION_PRESET,
    METHOD_PRESETS,
    REGRESSION_PRESET,
    create_verification_directory,
)
from support.helpers import compute_f_score, render_page, run_textdet

from tf_textdet import Detector
from tf_textdet.export import export
from tf_textdet.presets import PRESETS, get_preset_path
from tf_textdet.settings import METADATA_KEY, Settings

GPU_DELEGATE_OPERATORS = set(
    "ADD CONCATENATION CONV_2D DEPTHWISE_CONV_2D LOGISTIC MAX_POOL_2D MUL PAD RELU RELU6 RESHAPE "
    "RESIZE_BILINEAR STRIDED_SLICE SUB TRANSPOSE_CONV".split()
)


def create_interpreter(path):
    resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    return Interpreter(str(path), experimental_op_resolver_type=resolver)


def list_operators(path):
    return {operator["op_name"] for operator in create_interpreter(path)._get_ops_details()}


def read_tensors(path):
    """Return each tensor of an int8 model with its flat values, which only constants have."""
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)
    dtypes = {schema.TensorType.INT8: np.int8, schema.TensorType.INT32: np.int32}
    pairs = [(tensor, model.buffers[tensor.buffer].data) for tensor in model.subgraphs[0].tensors]
    return [(x, None if data is None else data.view(dtypes[x.type])) for x, data in pairs]


def read_constants(path):
    return np.concatenate([values for _, values in read_tensors(path) if values is not None])


def read_scales(path):
    scales = [tensor.quantization.scale for tensor, _ in read_tensors(path)]
    return np.concatenate([scale for scale in scales if scale is not None])


def quantize_magnitudes(kernel, channel_axis):
    """Quantize per channel. Folding a BatchNorm into `kernel` does not change the result."""
    magnitudes = np.abs(kernel.astype(np.float32))
    other_axes = tuple(axis for axis in range(4) if axis != channel_axis)
    return np.round(127 * magnitudes / np.maximum(magnitudes.max(other_axes, keepdims=True), 1e-12))


@pytest.fixture(scope="module")
def verification_directory(tmp_path_factory):
    return create_verification_directory(tmp_path_factory)


@pytest.mark.parametrize("preset", METHOD_PRESETS)
def test_mobile_preset_is_at_most_2_5_megabytes(preset):
    assert get_preset_path(preset, ".tflite").stat().st_size <= 2_500_000


@pytest.mark.parametrize("preset", PRESETS)
def test_preset_has_only_integer_tensors(preset):
    details = create_interpreter(get_preset_path(preset, ".tflite")).get_tensor_details()
    assert {tensor["dtype"] for tensor in details} == {np.uint8, np.int8, np.int32}


@pytest.mark.parametrize("preset", PRESETS)
def test_preset_uses_only_common_operators(preset):
    operators = list_operators(get_preset_path(preset, ".tflite"))
    assert operators <= GPU_DELEGATE_OPERATORS | {"QUANTIZE", "DEPTH_TO_SPACE"}


@pytest.mark.parametrize("preset", PRESETS)
def test_preset_files_have_same_settings(preset):
    with safe_open(get_preset_path(preset, ".safetensors"), "numpy") as file:
        expected = Settings.from_json(file.metadata()[METADATA_KEY], preset)
    assert Detector(preset).settings == expected


@pytest.mark.parametrize("preset", PRESETS)
def test_preset_files_have_same_kernels(preset):
    """This detects an outdated .tflite file without the cost of a conversion."""
    with safe_open(get_preset_path(preset, ".safetensors"), "numpy") as file:
        # TFLite stores the last axis of a Keras kernel first.
        kernels = [np.moveaxis(x, 3, 0) for x in file.get_tensors().values() if x.ndim == 4]
    equal_count = total_count = 0
    for tensor, values in read_tensors(get_preset_path(preset, ".tflite")):
        candidates = [kernel for kernel in kernels if kernel.shape == tuple(tensor.shape)]
        if values is not None and len(tensor.shape) == 4:
            actual = np.abs(values).reshape(tensor.shape)
            axis = tensor.quantization.quantizedDimension
            counts = [(quantize_magnitudes(x, axis) == actual).sum() for x in candidates]
            equal_count += max(counts, default=0)
            total_count += actual.size
    assert equal_count / total_count > 0.95


@pytest.fixture(scope="module", params=METHOD_PRESETS)
def int8_export(request, verification_directory, tmp_path_factory):
    """The preset's name, the path of its new int8 export, and the command's result."""
    path = tmp_path_factory.mktemp("int8") / "model.tflite"
    options = "--format", "tflite-int8", "--out", path, "--check-on", verification_directory
    return request.param, path, run_textdet("export", request.param, *options)


@pytest.mark.slow
def test_export_command_prints_size_and_agreement(int8_export):
    *_, result = int8_export
    assert result.exit_code == 0
    assert " MB, " in result.stdout
    assert "words agree" in result.stdout


@pytest.mark.slow
def test_int8_export_reproduces_shipped_model(int8_export):
    preset, path, _ = int8_export
    shipped_path = get_preset_path(preset, ".tflite")
    assert Detector(path).settings == Detector(preset).settings
    actual = read_constants(path)
    expected = read_constants(shipped_path)
    # The converter rounds a few weights differently on CPUs of another vendor.
    assert np.allclose(actual, expected, rtol=1e-5, atol=1)
    assert np.mean(actual != expected) < 1e-3
    assert np.allclose(read_scales(path), read_scales(shipped_path), rtol=1e-4, atol=0)


@pytest.fixture(
    scope="module",
    params=[
        (COHESION_PRESET, "tflite-fp16", {"DEQUANTIZE"}),
        (REGRESSION_PRESET, "tflite", set()),
        (REGRESSION_PRESET, "tflite-int8", {"QUANTIZE"}),
    ],
    ids=lambda parameters: parameters[1],
)
def fixed_size_export(request, verification_directory, tiny_dataset, tmp_path_factory):
    """The path of a 500 x 360 export, and the type conversion operators that it may use."""
    preset, format, conversion_operators = request.param
    path = tmp_path_factory.mktemp("fixed") / "model.tflite"
    calibrate = tiny_dataset if format == "tflite-int8" else None
    export(
        preset, format, path, size=(500, 360), calibrate=calibrate, check_on=verification_directory
    )
    return path, conversion_operators


@pytest.mark.slow
def test_fixed_size_export_uses_only_gpu_delegate_operators(fixed_size_export):
    path, conversion_operators = fixed_size_export
    assert list_operators(path) <= GPU_DELEGATE_OPERATORS | conversion_operators


@pytest.mark.slow
def test_fixed_size_export_detects_in_image_of_other_size(fixed_size_export):
    detector = Detector(fixed_size_export[0])
    image, boxes = render_page((2400, 200), 26)
    assert detector.runtime.fixed_shape_hw == (360, 500)
    assert compute_f_score(boxes, detector(image).polygons) > 0.95
