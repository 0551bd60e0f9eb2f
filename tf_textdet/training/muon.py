"""Muon (Jordan et al. 2024) for convolutions. Keras's own applies to 2-D weights only."""

import math

import keras
from keras import ops

from tf_textdet.layers.base import Tensor, register_serializable

_MOMENTUM = 0.95
_MIN_RANK = 24  # Depthwise kernels and score layers have too few directions to orthogonalize.
_UPDATE_RMS = 0.2  # That of Adam's updates, so that both take one learning rate (Liu et al. 2025).
_NEWTON_SCHULZ_ITERATIONS = 5
_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)


def orthogonalize_matrix(matrix: Tensor) -> Tensor:
    """Return `matrix` with its singular values moved close to 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return ops.transpose(orthogonalize_matrix(ops.transpose(matrix)))
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    x = matrix * ops.rsqrt(ops.sum(ops.square(matrix)) + 1e-20)
    identity = ops.eye(matrix.shape[0])
    for _ in range(_NEWTON_SCHULZ_ITERATIONS):
        gram = ops.matmul(x, ops.transpose(x))
        x = ops.matmul(linear * identity + ops.matmul(gram, quintic * gram + cubic * identity), x)
    return x


@register_serializable
class Muon(keras.optimizers.Adam):
    """Applies orthogonalized Nesterov momentum to convolution kernels, and Adam to the rest."""

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        shape = tuple(variable.shape)
        matrix_shape = (math.prod(shape[:-1]), *shape[-1:])
        if min(matrix_shape) < _MIN_RANK:
            super().update_step(gradient, variable, learning_rate)
            return
        momentum_variable = self._momentums[self._get_variable_index(variable)]
        momentum = _MOMENTUM * momentum_variable + gradient
        self.assign(momentum_variable, momentum)
        update = orthogonalize_matrix(ops.reshape(gradient + _MOMENTUM * momentum, matrix_shape))
        step_size = learning_rate * _UPDATE_RMS * max(matrix_shape) ** 0.5
        self.assign_sub(variable, step_size * ops.reshape(update, shape))
