import numpy as np
import pytest

pytestmark = pytest.mark.slow

# Four random projections of the last feature map, from timm 1.0.32 with black padding at the stem.
TIMM_PROJECTIONS = {
    "mobilenetv4": [20.11588, 1.92374, -8.82946, 8.59173],
    "vgg16": [0.2208, -0.08187, -0.94773, 0.05767],
    "resnet18": [0.05812, -0.11838, -0.62286, -0.22441],
    "resnet50": [-0.06108, 0.28821, -0.05189, -0.09087],
    "convnext_tiny": [-0.53682, -0.26115, -1.08932, -0.92993],
}


def test_every_backbone_has_reference_projections():
    from tf_textdet.backbones import BACKBONES

    assert TIMM_PROJECTIONS.keys() == BACKBONES.keys()


@pytest.mark.network
@pytest.mark.parametrize("name", TIMM_PROJECTIONS)
def test_imagenet_features_match_timm(name):
    import keras

    from tf_textdet.backbones import BACKBONES
    from tf_textdet.backbones.imagenet import load_imagenet_weights

    pixels = keras.Input((None, None, 3))
    backbone = keras.Model(pixels, BACKBONES[name].build(pixels)[32])
    load_imagenet_weights(backbone, BACKBONES[name].repository)
    image = np.random.default_rng(0).integers(0, 256, (12, 16, 3)).repeat(8, 0).repeat(8, 1)

    features = backbone(image[None].astype(np.float32)).numpy().ravel()

    projections = np.random.default_rng(1).normal(size=(4, features.size)) @ features
    assert projections / np.sqrt(features.size) == pytest.approx(TIMM_PROJECTIONS[name], abs=1e-3)
