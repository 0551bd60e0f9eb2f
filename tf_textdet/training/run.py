"""A training run in memory, and the checkpoints that it writes to its directory."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import keras
import yaml

from tf_textdet.settings import Settings
from tf_textdet.training.checkpoint import BEST_FILENAME, LATEST_FILENAME, Checkpoint, NamedArrays
from tf_textdet.training.config import Config
from tf_textdet.training.distillation import attach_teachers
from tf_textdet.training.model import get_weights, set_weights
from tf_textdet.training.optimizer import build_optimizer
from tf_textdet.training.state import TrainingState
from tf_textdet.training.validation import ValidationScore, Validator


class TrainingRun:
    """A model, its optimizer, its EMA weights and its progress.

    Create it in the distribution scope and under the dtype policy that `model` was built in.

    Attributes:
        settings: The detection settings. Validation may tune their `min_score`.
        model: The model whose weights are saved.
        training_model: The model to fit: `model`, with the teachers attached if there are any.
    """

    def __init__(
        self,
        directory: Path,
        config: Config,
        settings: Settings,
        model: keras.Model,
        teachers: Sequence[Checkpoint] = (),
    ) -> None:
        self.directory = directory
        self.config = config
        self.settings = settings
        self.model = model
        self.training_model = attach_teachers(model, config, teachers) if teachers else model
        self.progress = TrainingState()
        self.ema_weights = get_weights(model)
        self.activation_ranges: dict[str, list[float]] = {}
        # For float16, `compile` wraps the optimizer in a `LossScaleOptimizer`.
        self._inner_optimizer = build_optimizer(config.train)
        self.training_model.compile(self._inner_optimizer)
        self._optimizer = self.training_model.optimizer
        self._optimizer.build(self.training_model.trainable_variables)

    def compile_model(self) -> None:
        """Compile `training_model` with the losses for the current point of the schedule."""
        method = self.config.method
        if self.training_model is self.model:
            losses = method.loss(self.progress.done)
        else:
            teacher_weight = self.config.train.teacher_weight
            losses = method.build_distillation_losses(self.progress.done, teacher_weight)
        # XLA is slower than TensorFlow's own kernels on a CPU, and has no collectives.
        use_xla = keras.backend.backend() == "jax"
        self.training_model.compile(self._optimizer, losses, jit_compile=use_xla)

    def restore_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Restore all that `save_latest` wrote."""
        self.progress = TrainingState(**checkpoint.progress)
        self.ema_weights = checkpoint.weights
        self.settings = checkpoint.settings
        self.activation_ranges = checkpoint.activation_ranges
        set_weights(self.model, checkpoint.state)
        for name, variable in self._get_optimizer_variables().items():
            variable.assign(checkpoint.state[name])

    def validate_weights(self, validator: Validator) -> ValidationScore:
        """Evaluate the EMA weights, and save them if they are the best so far."""
        score = validator.evaluate_weights(
            self.ema_weights, self.settings, self.config.detect.tune_score
        )
        self.settings = replace(self.settings, min_score=score.min_score)
        self.progress.scores.append({"step": self.progress.step, **asdict(score)})
        if self.progress.best_score is self.progress.scores[-1]:
            self.activation_ranges = validator.measure_activation_ranges(self.settings)
            self._create_checkpoint({}).save(self.directory / BEST_FILENAME)
        return score

    def save_latest(self) -> None:
        """Write the checkpoint to resume from, and the config as YAML."""
        state = get_weights(self.model)
        for name, variable in self._get_optimizer_variables().items():
            state[name] = variable.numpy()
        self._create_checkpoint(state).save(self.directory / LATEST_FILENAME)
        config_text = yaml.safe_dump(self.config.model_dump(mode="json"))
        (self.directory / "config.yaml").write_text(config_text)

    def _get_optimizer_variables(self) -> dict[str, keras.Variable]:
        variables = self._inner_optimizer.variables
        return {f"optimizer{index}": variable for index, variable in enumerate(variables)}

    def _create_checkpoint(self, state: NamedArrays) -> Checkpoint:
        progress = asdict(self.progress)
        return Checkpoint(
            self.config, self.settings, self.ema_weights, self.activation_ranges, progress, state
        )
