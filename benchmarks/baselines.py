"""The RapidOCR detectors that the presets are compared with."""

import importlib.util
import sys
from pathlib import Path
from typing import Any

import numpy as np
from result_store import DEFAULT_BASELINE, THREAD_COUNT


def _find_packaged_model(module: str, pattern: str) -> Path:
    package = importlib.util.find_spec(module)
    if package is None or package.origin is None:
        sys.exit(f"{module} is not installed: docs/benchmarks.md lists the baselines' packages")
    (path,) = Path(package.origin).parent.glob(f"models/{pattern}")
    return path


def find_default_model() -> Path:
    """Return the detector file of the default baseline."""
    return _find_packaged_model("rapidocr", "*v6_det*")


def create_engine(detector_path: Path | None = None, use_openvino: bool = False) -> Any:
    """Create a RapidOCR engine: by default the default baseline, PP-OCRv6 small on ONNX Runtime."""
    # Importing OpenVINO would otherwise send telemetry.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    from rapidocr import EngineType, RapidOCR

    parameters: dict[str, Any] = {
        "Global.log_level": "critical",
        "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        "EngineConfig.onnxruntime.intra_op_num_threads": THREAD_COUNT,
        "EngineConfig.openvino.inference_num_threads": THREAD_COUNT,
    }
    if detector_path:
        parameters["Det.model_path"] = str(detector_path)
    if use_openvino:
        parameters["Det.engine_type"] = EngineType.OPENVINO
    return RapidOCR(params=parameters)


def create_all_engines(tiny_model_path: Path) -> dict[str, Any]:
    """Create the default baseline and the candidates for the fastest baseline, by name."""
    v4_model_path = _find_packaged_model("rapidocr_onnxruntime", "*v4_det*")
    return {
        DEFAULT_BASELINE: create_engine(),
        "PP-OCRv6 tiny, ONNX Runtime": create_engine(tiny_model_path),
        "PP-OCRv6 tiny, OpenVINO": create_engine(tiny_model_path, use_openvino=True),
        "PP-OCRv4, OpenVINO": create_engine(v4_model_path, use_openvino=True),
    }


def detect_boxes(engine: Any, image: np.ndarray | Path) -> list[np.ndarray]:
    """Return the (4, 2) quadrilaterals that `engine` detects in a BGR array or an image file."""
    boxes = engine(image, use_det=True, use_cls=False, use_rec=False).boxes
    return [] if boxes is None else list(boxes)


def recognize_text(engine: Any, crop: np.ndarray) -> list[str]:
    """Return the strings that the recognizer of `engine` reads in a BGR crop."""
    return list(engine(crop, use_det=False, use_cls=False, use_rec=True).txts or ())


def to_bgr(image: np.ndarray) -> np.ndarray:
    """Convert (height, width, 3) RGB pixels to the channel order of RapidOCR."""
    return np.ascontiguousarray(image[..., ::-1])
