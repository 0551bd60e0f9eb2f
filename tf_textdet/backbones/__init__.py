"""Backbones: RGB pixels from 0 to 255 in, feature maps keyed by stride out.

Layers have the same names as in timm, and the ImageNet weights are loaded by name.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tf_textdet.backbones.convnext import build_convnext_tiny
from tf_textdet.backbones.mobilenet import build_mobilenet_v4
from tf_textdet.backbones.resnet import build_resnet
from tf_textdet.backbones.vgg import build_vgg16
from tf_textdet.layers.base import Tensor


class Backbone(NamedTuple):
    """A backbone's builder, and the Hugging Face repository of its ImageNet weights."""

    build: Callable[..., dict[int, Tensor]]
    repository: str


BACKBONES = {
    "mobilenetv4": Backbone(build_mobilenet_v4, "timm/mobilenetv4_conv_small.e2400_r224_in1k"),
    "convnext_tiny": Backbone(build_convnext_tiny, "timm/convnext_tiny.fb_in22k"),
    "vgg16": Backbone(build_vgg16, "timm/vgg16.tv_in1k"),
    "resnet18": Backbone(
        partial(build_resnet, depths=(2, 2, 2, 2), bottleneck=False), "timm/resnet18.a1_in1k"
    ),
    "resnet50": Backbone(
        partial(build_resnet, depths=(3, 4, 6, 3), bottleneck=True), "timm/resnet50.a1_in1k"
    ),
}
