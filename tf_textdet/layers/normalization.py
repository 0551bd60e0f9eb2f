"""Batch normalization with TensorFlow's fused kernel."""

from keras import layers, ops

from tf_textdet.layers.base import ON_TENSORFLOW, Tensor, register_serializable

if ON_TENSORFLOW:
    import tensorflow as tf  # `keras.ops` has no fused batch normalization.


@register_serializable
class BatchNorm(layers.BatchNormalization):
    """Batch normalization that trains with TensorFlow's fused kernel.

    The fused kernel is far faster than Keras's separate operations on a CPU with oneDNN. It is
    not restricted to oneDNN, because it also shortens the CPU training step without it.
    """

    def call(self, inputs: Tensor, training: bool | None = None, mask: Tensor = None) -> Tensor:
        if not (ON_TENSORFLOW and training) or self.synchronized:
            return super().call(inputs, training=training, mask=mask)
        gamma, beta, moving_mean, moving_variance = map(ops.convert_to_tensor, self.weights)
        if not self.trainable:
            outputs, _, _ = tf.compat.v1.nn.fused_batch_norm(
                inputs, gamma, beta, moving_mean, moving_variance, self.epsilon, is_training=False
            )
            return outputs
        outputs, mean, variance = tf.compat.v1.nn.fused_batch_norm(
            inputs, gamma, beta, epsilon=self.epsilon
        )
        self.moving_mean.assign(mean + (moving_mean - mean) * self.momentum)
        self.moving_variance.assign(variance + (moving_variance - variance) * self.momentum)
        return outputs
