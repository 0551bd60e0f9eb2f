"""Avoiding oneDNN's reference convolution, which takes minutes per image.

TensorFlow 2.22 selects it for a batch size of 1 on an x86 CPU without AVX-512. On such a CPU,
oneDNN is enabled by default on Windows, and on Linux if the CPU has AVX-VNNI.
"""

import os

import cv2

# OpenCV's CPU feature identifiers.
_CPU_AVX2 = 11
_CPU_AVX512 = 13


def disable_onednn_if_slow() -> None:
    """Disable oneDNN on a CPU with AVX2 but no AVX-512. Call this before importing TensorFlow."""
    if cv2.checkHardwareSupport(_CPU_AVX2) and not cv2.checkHardwareSupport(_CPU_AVX512):
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
