import platform

import pytest
from support.helpers import start_python, wait_for_process

DETECTION_PROGRAM = """
import os
os.environ.pop("TF_ENABLE_ONEDNN_OPTS", None)
import numpy as np
from tf_textdet import Detector
from tf_textdet.presets import get_preset_path
Detector(get_preset_path("cohesion-mobile", ".safetensors"))(np.zeros((32, 32, 3), np.uint8))
print("TF_ENABLE_ONEDNN_OPTS", os.environ.get("TF_ENABLE_ONEDNN_OPTS"))
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs an x86 CPU")
def test_reference_convolution_is_avoided_without_avx512():
    avx2_environment = {"ONEDNN_MAX_CPU_ISA": "AVX2", "OPENCV_CPU_DISABLE": "AVX512F"}
    output = wait_for_process(
        start_python("-c", DETECTION_PROGRAM, ONEDNN_VERBOSE="1", **avx2_environment)
    )
    assert "TF_ENABLE_ONEDNN_OPTS 0" in output
    assert "cpu,convolution,ref" not in output
