import math

import numpy as np
import pytest

from tf_textdet.methods.cohesion.channels import INSTANCE, SKELETON, UP, WEIGHT

pytestmark = pytest.mark.slow

# Derived analytically for `create_batch`.
SKELETON_ENTROPY = -(2 * math.log(0.9) + 2 * math.log(0.5) + 2 * math.log(0.4) + math.log(0.2)) / 4
DIRECTION_ENTROPY = -(26 * math.log(0.5) + 2 * math.log(0.8)) / 4
DICE = (1 - (2 * 2.8 + 1) / (4.8 + 4 + 1)) + (1 - (2 * 1.6 + 1) / (14.6 + 2 + 1))
EXPECTED_VALUES = {
    "SelfAdjustedCrossEntropy": SKELETON_ENTROPY,
    "DirectionalSmoothL1": (15 * 0.125 + 0.02) / 4,
    "ConfidenceScoringLoss": -(math.log(0.7) + math.log(0.2)) / 2,
    "DiceCrossEntropy": DICE + SKELETON_ENTROPY + DIRECTION_ENTROPY / 2,
}


def create_batch():
    """Create four pixels: two of a skeleton, one above it, and a false positive."""
    targets = np.zeros((1, 1, 4, 7), np.float32)
    targets[..., SKELETON] = [1, 1, 0, 0]
    targets[..., UP] = [0, 0, 1, 0]
    targets[..., WEIGHT] = [2, 2, 2, 1]
    targets[..., INSTANCE] = [1, 1, -1, 0]
    probabilities = np.full((1, 1, 4, 5), 0.5)
    probabilities[..., SKELETON] = [0.9, 0.5, 0.6, 0.8]
    probabilities[..., UP] = [0.5, 0.5, 0.8, 0.5]
    return targets, np.log(probabilities / (1 - probabilities)).astype(np.float32)


@pytest.fixture(params=EXPECTED_VALUES)
def loss(request):
    from tf_textdet.methods.cohesion import losses

    options = {"entropy_weight": 1, "smooth": 1} if request.param == "DiceCrossEntropy" else {}
    return getattr(losses, request.param)(**options)


def test_loss_matches_analytic_value(loss):
    expected = EXPECTED_VALUES[type(loss).__name__]
    assert float(loss(*create_batch())) == pytest.approx(expected, 1e-5)


def test_loss_is_zero_in_ignore_regions(loss):
    targets, logits = create_batch()
    assert float(loss(np.zeros_like(targets), logits)) == 0
