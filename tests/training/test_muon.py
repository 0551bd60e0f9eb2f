import numpy as np
import pytest

pytestmark = pytest.mark.slow


def compute_update(gradient, optimizer_name="muon"):
    """Return the first update of a variable of zeros, at a learning rate of 0.1."""
    import keras

    from tf_textdet.training.muon import Muon

    optimizer = {"muon": Muon, "adam": keras.optimizers.Adam}[optimizer_name](0.1)
    variable = keras.Variable(np.zeros(gradient.shape, np.float32))
    optimizer.apply([keras.ops.cast(gradient, "float32")], [variable])
    return variable.numpy()


@pytest.fixture
def kernel_gradient():
    return np.random.default_rng(0).normal(size=(3, 3, 8, 32))


@pytest.mark.parametrize("shape", [(30, 90), (90, 30)])
def test_orthogonalization_keeps_singular_vectors_and_moves_values_to_one(shape):
    from tf_textdet.training.muon import orthogonalize_matrix

    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), False)
    matrix = (left * np.geomspace(1e-3, 2e-5, 30)) @ right
    projection = left.T @ orthogonalize_matrix(matrix.astype(np.float32)).numpy() @ right.T
    assert projection == pytest.approx(np.eye(30), abs=0.35)
    assert projection == pytest.approx(np.diag(projection.diagonal()), abs=1e-3)


def test_kernel_update_size_is_independent_of_gradient_scale(kernel_gradient):
    update = compute_update(kernel_gradient * 1e-4)
    assert update == pytest.approx(compute_update(kernel_gradient * 100), abs=1e-5)
    assert update.std() == pytest.approx(0.02, 0.2)


def test_kernel_update_opposes_gradient(kernel_gradient):
    update = compute_update(kernel_gradient * 1e-4)
    assert np.corrcoef(update.ravel(), kernel_gradient.ravel())[0, 1] < -0.9


def test_zero_gradient_gives_zero_update(kernel_gradient):
    assert not compute_update(0 * kernel_gradient).any()


@pytest.mark.parametrize("shape", [(64,), (5, 5, 64, 1), (1, 1, 96, 1)])
def test_low_rank_weights_get_adam_update(shape):
    gradient = np.random.default_rng(0).normal(size=shape)
    assert np.array_equal(compute_update(gradient), compute_update(gradient, "adam"))
