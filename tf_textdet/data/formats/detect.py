"""The JSON lines that `textdet detect` prints."""

from collections.abc import Iterator

from tf_textdet.data.annotations import AnnotatedImage, create_text_instance
from tf_textdet.data.formats.base import (
    FileFormat,
    LabelFile,
    parse_declared_size,
    report_errors_at,
)


def _read_samples(label_file: LabelFile) -> Iterator[AnnotatedImage]:
    for location, record in label_file.iterate_json_objects():
        with report_errors_at(location):
            words = [
                create_text_instance(detection["polygon"], score=detection.get("score"))
                for detection in record["detections"]
            ]
            name = str(record["image"])
            if "page" in record:
                name += f"-{record['page']}"
            size_wh = parse_declared_size(record.get("width"), record.get("height"))
        yield AnnotatedImage(name, words, size_wh, is_exif_oriented=True)


DETECT = FileFormat(lambda file: file.has_json_keys("image", "detections"), _read_samples)
