"""Statistics and problems of datasets, for inspection before training."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tf_textdet.data.annotations import AnnotatedImage
from tf_textdet.data.dataset import Dataset
from tf_textdet.data.duplicates import DuplicateImageIndex, create_thumbnail
from tf_textdet.errors import TextdetError
from tf_textdet.geometry.polygons import estimate_text_height
from tf_textdet.geometry.repair import repair_polygon
from tf_textdet.images.decoding import open_image
from tf_textdet.utils.progress import track_progress

# Labels belong to the transposed image if they exceed this multiple of the image's size ...
_MAX_EXTENT_RATIO = 1.03
# ... but stay within this multiple of the transposed size.
_MAX_TRANSPOSED_EXTENT_RATIO = 1.01
# Normalized polygons without an image are repaired at this size, as repairs work in pixels.
_NOMINAL_IMAGE_SIDE = 1000
_HEIGHT_PERCENTILES = {"least": 0, "5%": 5, "median": 50, "95%": 95, "most": 100}
_ORIENTATION_MISMATCH = "labels that do not fit their image's orientation"
_MISSING_IMAGES = "missing images"
_UNREADABLE_IMAGES = "unreadable images"
_SIZE_MISMATCH = "labels that do not fit their image's size"


@dataclass
class DatasetReport:
    """The result of checking one dataset. The field names are the keys of the JSON output.

    Attributes:
        path: The dataset's path.
        formats: The names of its label formats.
        images: The number of labeled images.
        words: The number of words that are usable after repairs.
        dont_care: The number of ignore regions after repairs.
        text_heights: Percentiles of the text height in pixels.
        repairs: The number of polygons that needed each repair.
        problems: The files that have each problem.
    """

    path: str
    formats: list[str]
    images: int
    words: int = 0
    dont_care: int = 0
    text_heights: dict[str, float] = field(default_factory=dict)
    repairs: dict[str, int] = field(default_factory=dict)
    problems: dict[str, list[str]] = field(default_factory=dict)

    def add_problem(self, problem: str, file: object) -> None:
        """Record that `file` has `problem`."""
        self.problems.setdefault(problem, []).append(str(file))

    def count_unusable_images(self) -> int:
        """Return the number of labeled images that are missing or unreadable."""
        return sum(len(self.problems.get(key, [])) for key in (_MISSING_IMAGES, _UNREADABLE_IMAGES))


def _find_size_mismatch(sample: AnnotatedImage, size_wh: tuple[int, int]) -> str | None:
    """Return the problem's name if the labels belong to a transposed or resized image."""
    transposed_size_wh = size_wh[::-1]
    if sample.size_wh and sample.size_wh != size_wh:
        return _ORIENTATION_MISMATCH if sample.size_wh == transposed_size_wh else _SIZE_MISMATCH
    if not sample.words:
        return None
    extent = np.concatenate([word.polygon for word in sample.words]).max(0)
    exceeds_image = extent > np.multiply(size_wh, _MAX_EXTENT_RATIO)
    fits_transposed = extent <= np.multiply(transposed_size_wh, _MAX_TRANSPOSED_EXTENT_RATIO)
    return _ORIENTATION_MISMATCH if exceeds_image.any() and fits_transposed.all() else None


def _check_image(
    sample: AnnotatedImage, group: object, duplicates: DuplicateImageIndex, report: DatasetReport
) -> tuple[int, int] | None:
    """Add the image's problems to `report`, and return its size, or else the declared size."""
    size_wh = sample.size_wh
    if sample.image is None:
        report.add_problem(_MISSING_IMAGES, sample.name)
        return size_wh
    name = str(sample.image)
    try:
        size_wh = sample.read_size_wh()
        if mismatch := _find_size_mismatch(sample, size_wh):
            report.add_problem(mismatch, name)
        thumbnail = create_thumbnail(open_image(sample.image.read(), name=name))
        if duplicate := duplicates.add_image(group, name, thumbnail):
            report.add_problem("images in both training and test data", f"{name} = {duplicate}")
    except TextdetError as error:
        report.add_problem(_UNREADABLE_IMAGES, error)
    return size_wh


def _check_polygons(
    sample: AnnotatedImage, size_wh: tuple[int, int] | None
) -> tuple[list[float], list[str]]:
    """Return the text heights of the usable words, and the name of each repair applied."""
    scale = _NOMINAL_IMAGE_SIDE if sample.is_normalized else 1
    text_heights = []
    repairs: list[str] = []
    for word in sample.words:
        polygon, is_usable, word_repairs = repair_polygon(word.polygon * scale, size_wh)
        repairs += word_repairs
        if word.ignore:
            continue
        if is_usable:
            text_heights.append(estimate_text_height(polygon))
        else:
            repairs.append("became don't-care")
    return text_heights, repairs


def _check_dataset(dataset: Dataset, duplicates: DuplicateImageIndex) -> DatasetReport:
    report = DatasetReport(str(dataset.path), sorted(dataset.formats), len(dataset.samples))
    repair_counts: Counter[str] = Counter()
    text_heights = []
    for sample in track_progress(dataset.samples, "checking", report.images):
        size_wh = _check_image(sample, (dataset.path, sample.split), duplicates, report)
        sample_heights, repairs = _check_polygons(sample, size_wh)
        text_heights += sample_heights
        repair_counts.update(repairs)
    report.words = len(text_heights)
    report.dont_care = sum(len(sample.words) for sample in dataset.samples) - report.words
    report.repairs = dict(repair_counts)
    if text_heights and not any(sample.is_normalized for sample in dataset.samples):
        percentiles = np.percentile(text_heights, list(_HEIGHT_PERCENTILES.values())).round(1)
        report.text_heights = dict(zip(_HEIGHT_PERCENTILES, percentiles.tolist(), strict=True))
    for file in dataset.unlabeled_images:
        report.add_problem("images without labels, which are left out", file)
    for file in dataset.other_files:
        report.add_problem("files that are not labels", file)
    return report


def check_datasets(datasets: Sequence[Dataset]) -> list[DatasetReport]:
    """Return a report per dataset, which includes images shared between datasets or splits."""
    duplicates = DuplicateImageIndex()
    return [_check_dataset(dataset, duplicates) for dataset in datasets]
