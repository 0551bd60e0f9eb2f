"""Initial weights for a network that differs from a trained one in its channel counts.

A narrower layer keeps the strongest channels. A wider one repeats them, and the weights that read
a repeated channel are divided at random among its copies, so that the network computes the same
function while the copies receive different gradients (Chen et al. 2016, Net2Net).
"""

from collections import defaultdict

import keras
import numpy as np

from tf_textdet.errors import TextdetError
from tf_textdet.layers.subpixel import SubPixel
from tf_textdet.training.checkpoint import NamedArrays

_CHANNEL_MIXERS = (keras.layers.Conv2D, SubPixel)


def _group_tensors(model: keras.Model) -> dict[int, int]:
    """Map the id of each tensor to a group whose tensors must keep the same channels."""
    groups = {id(layer.output): id(layer.output) for layer in model.layers}
    for layer in model.layers[1:]:
        if isinstance(layer, (*_CHANNEL_MIXERS, keras.layers.Concatenate)):
            continue
        merged = {groups[id(tensor)] for tensor in keras.tree.flatten([layer.input, layer.output])}
        groups = {key: min(merged) if group in merged else group for key, group in groups.items()}
    return groups


class _ChannelSelector:
    """Chooses the source channel that each channel of a model's tensors takes its weights from."""

    def __init__(self, model: keras.Model, source: NamedArrays) -> None:
        self._groups = _group_tensors(model)
        self._concatenations = {
            self._get_group(layer.output): layer.input
            for layer in model.layers
            if isinstance(layer, keras.layers.Concatenate)
        }
        mixers = [layer for layer in model.layers if isinstance(layer, _CHANNEL_MIXERS)]
        self._source_counts = {self._get_group(model.input): model.input.shape[-1]}
        for layer in mixers:
            if (kernel := source.get(f"{layer.name}/kernel")) is not None:
                self._record_source_count(layer, kernel)
        self._gains: dict[int, np.ndarray | float] = defaultdict(float)
        self._reader_norms: dict[int, np.ndarray | float] = defaultdict(float)
        for layer in model.layers:
            gamma = source.get(f"{layer.name}/gamma")
            if gamma is not None and len(gamma) == self.count_source_channels(layer.output):
                self._gains[self._get_group(layer.output)] += np.abs(gamma)
        for layer in mixers:
            kernel = source.get(f"{layer.name}/kernel")
            if kernel is not None and kernel.shape[2] == self.count_source_channels(layer.input):
                self._add_reader_norms(layer.input, kernel)

    def _get_group(self, tensor: keras.KerasTensor) -> int:
        return self._groups[id(tensor)]

    def _split_tensor(self, tensor: keras.KerasTensor) -> list[keras.KerasTensor]:
        """Return the inputs of a concatenation, or else `tensor` alone."""
        return self._concatenations.get(self._get_group(tensor), [tensor])

    def _record_source_count(self, layer: keras.Layer, source_kernel: np.ndarray) -> None:
        count = source_kernel.shape[-1] * layer.filters // layer.kernel.shape[-1]
        other_count = self._source_counts.setdefault(self._get_group(layer.output), count)
        if count != other_count:
            raise TextdetError(
                f"cannot resize `initial_checkpoint`: its layer {layer.name} has {count} channels, "
                f"but this network adds it to one with {other_count}: choose method.channels and "
                "model.widths that differ from each other at the same strides as in the checkpoint"
            )

    def _add_reader_norms(self, tensor: keras.KerasTensor, source_kernel: np.ndarray) -> None:
        norms = np.sqrt(np.square(source_kernel).sum((0, 1, 3)))
        norms = norms / norms.mean()
        for part in self._split_tensor(tensor):
            part_norms, norms = np.split(norms, [self.count_source_channels(part)])
            self._reader_norms[self._get_group(part)] += part_norms

    def count_source_channels(self, tensor: keras.KerasTensor) -> int:
        """Return the channel count of `tensor` in the source, or 0 if the source lacks it."""
        parts = self._split_tensor(tensor)
        counts = [self._source_counts.get(self._get_group(part), 0) for part in parts]
        return sum(counts) if all(counts) else 0

    def select_channels(self, tensor: keras.KerasTensor) -> np.ndarray:
        """Return one source index per channel, by normalization gain times reader norm."""
        selections = []
        offset = 0
        for part in self._split_tensor(tensor):
            group = self._get_group(part)
            source_count = self._source_counts[group]
            strengths = self._gains.get(group, 1) * self._reader_norms.get(group, 1)
            ranking = np.argsort(-np.broadcast_to(strengths, source_count))
            selections.append(offset + np.sort(np.resize(ranking, part.shape[-1])))
            offset += source_count
        return np.concatenate(selections)


def _divide_among_copies(
    kernel: np.ndarray, channels: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return the (height, width, len(channels), filters) kernel that reads `channels`."""
    kernel = kernel[:, :, channels]
    fractions = rng.exponential(size=kernel.shape[2:])
    totals = np.zeros((channels.max() + 1, kernel.shape[3]))
    np.add.at(totals, channels, fractions)
    return kernel * (fractions / totals[channels]).astype(np.float32)


def _resize_weight(
    layer: keras.Layer,
    shape: tuple[int, ...],
    value: np.ndarray,
    selector: _ChannelSelector,
    rng: np.random.Generator,
) -> np.ndarray | None:
    """Return `value` in `shape`, or None if it does not fit the source's tensors around `layer`."""
    input_count = selector.count_source_channels(layer.input)
    output_count = selector.count_source_channels(layer.output)
    if not (input_count and output_count):
        return None
    channels = selector.select_channels(layer.output)
    if len(shape) == 1:
        return value[channels] if value.shape == (output_count,) else None
    if value.shape[:3] != (*shape[:2], input_count):
        return None
    if not isinstance(layer, _CHANNEL_MIXERS):  # A depthwise kernel.
        return value[:, :, channels]
    value = _divide_among_copies(value, selector.select_channels(layer.input), rng)
    subpixel_count = shape[-1] // len(channels)
    return value.reshape(*value.shape[:3], subpixel_count, -1)[..., channels].reshape(shape)


def resize_channels(model: keras.Model, source: NamedArrays, seed: int = 0) -> NamedArrays:
    """Return the weights of `source` in the shapes of `model`.

    Args:
        model: A network of convolutions and batch normalization, from `build_model`.
        source: Weights by checkpoint name.
        seed: Seeds the division of weights among repeated channels.

    Returns:
        Weights by checkpoint name, without those that have no counterpart in `source`.

    Raises:
        TextdetError: `model` adds two tensors whose channel counts differ in `source`.
    """
    rng = np.random.default_rng(seed)
    source = {name: value.astype(np.float32) for name, value in source.items()}
    selector = _ChannelSelector(model, source)
    resized = {}
    for layer in model.layers:
        for weight in layer.weights:
            if (name := f"{layer.name}/{weight.name}") in source:
                value = _resize_weight(layer, tuple(weight.shape), source[name], selector, rng)
                if value is not None:
                    resized[name] = value
    return resized
