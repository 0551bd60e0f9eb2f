"""Knowledge distillation: frozen teachers run on each batch, and the student learns their maps."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

from tf_textdet.errors import TextdetError
from tf_textdet.layers.base import Tensor
from tf_textdet.training.checkpoint import Checkpoint
from tf_textdet.training.config import Config
from tf_textdet.training.model import build_model, set_weights


class TeacherEnsemble(keras.layers.Layer):
    """Maps pixels to the mean of the teachers' probabilities, always in inference mode."""

    def __init__(self, teachers: Sequence[keras.Model], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.teachers = list(teachers)
        self.trainable = False
        self.built = True

    def call(self, pixels: Tensor) -> Tensor:
        logits = (ops.cast(teacher(pixels, training=False), "float32") for teacher in self.teachers)
        return ops.stop_gradient(sum(map(ops.sigmoid, logits)) / len(self.teachers))

    def compute_output_spec(self, pixels: Tensor) -> keras.KerasTensor:
        return keras.KerasTensor(self.teachers[0].output.shape, "float32")


def _build_teacher(checkpoint: Checkpoint, student: Config, teacher_number: int) -> keras.Model:
    distilled = checkpoint.config.method.distilled_output
    if distilled != student.method.distilled_output:
        raise TextdetError(
            f"teacher {teacher_number} provides {distilled or 'no maps'}, but the student needs "
            f"{student.method.distilled_output}: choose a teacher with the same decoder"
        )
    assert distilled is not None
    model = build_model(checkpoint.config, imagenet=False)
    if missing_names := set_weights(model, checkpoint.weights):
        raise TextdetError(f"teacher {teacher_number} lacks the weight {missing_names[0]}")
    return keras.Model(model.input, model.output[distilled.name], name=f"teacher{teacher_number}")


def attach_teachers(
    student: keras.Model, config: Config, teachers: Sequence[Checkpoint]
) -> keras.Model:
    """Return a model that shares the student's weights and also outputs the teachers' maps.

    The teachers' probabilities follow the student's logits along the channel axis of the method's
    `distilled_output`, which is the layout that its `build_distillation_losses` expects.

    Args:
        student: The network of `config`, from `build_model`.
        config: The student's config.
        teachers: At least one. Their probabilities are averaged.

    Raises:
        TextdetError: The student or a teacher has no dense maps, or their strides differ.
    """
    distilled = config.method.distilled_output
    if distilled is None:
        raise TextdetError(
            f"this {config.method.name} network has no dense maps to distill into: "
            "use the mobile network with method.skeleton_weight above 0"
        )
    models = [_build_teacher(teacher, config, number) for number, teacher in enumerate(teachers, 1)]
    probabilities = TeacherEnsemble(models, name="teachers")(student.input)
    concatenate = keras.layers.Concatenate(dtype="float32", name="student_and_teachers")
    outputs = dict(student.output)
    outputs[distilled.name] = concatenate([outputs[distilled.name], probabilities])
    return keras.Model(student.input, outputs)
