"""Label files for the tests of reading, converting and scoring."""

import json

from PIL import ExifTags, Image

from tf_textdet.data.dataset import read_dataset

POINTS = [[10, 20], [110, 20], [110, 50], [10, 50]]
FLAT_POINTS = [number for point in POINTS for number in point]
POINTS_LINE = ",".join(map(str, FLAT_POINTS))
_REGION = {"id": "r", "original_width": 200, "original_height": 100}
_PERCENT_BOX = {"x": 5, "y": 20, "width": 50, "height": 30, "rotation": 0}
_COCO_ANNOTATION = {"image_id": 7, "segmentation": [FLAT_POINTS], "text": "OPEN"}
# Per format: a filename and its content, which labels `POINTS` in a 200 x 100 image.
LABEL_FILES = {
    "icdar2015": ("gt_a.txt", f"{POINTS_LINE},OPEN"),
    "polygons": ("a.png.txt", POINTS_LINE),
    "icdar2013": ("gt_a.txt", '10, 20, 110, 50, "OPEN"'),
    "mlt": ("gt_a.txt", f"{POINTS_LINE},Latin,OPEN"),
    "td500": ("a.gt", "0 0 10 20 100 30 0.0"),
    "yolo": ("labels/a.txt", "0 0.05 0.2 0.55 0.2 0.55 0.5 0.05 0.5"),
    "totaltext": (
        "poly_gt_a.txt",
        "x: [[ 10 110\n 110  10]], y: [[20 20 50 50]], ornt: [u'h'], transcriptions: [u'OPEN']",
    ),
    "paddleocr": (
        "Label.txt",
        "x/a.png\t" + json.dumps([{"transcription": "OPEN", "points": POINTS}]),
    ),
    "coco": (
        "c.json",
        {"images": [{"id": 7, "file_name": "a.png"}], "annotations": [_COCO_ANNOTATION]},
    ),
    "mmocr": (
        "m.json",
        {
            "data_list": [
                {"img_path": "a.png", "instances": [{"polygon": FLAT_POINTS, "text": "OPEN"}]}
            ]
        },
    ),
    "labelme": (
        "a.json",
        {"imagePath": "..\\a.png", "shapes": [{"label": "OPEN", "points": POINTS}]},
    ),
    "detect": ("d.jsonl", {"image": "a.png", "detections": [{"polygon": POINTS, "score": 0.9}]}),
    "label-studio": (
        "project.json",
        [
            {
                "data": {"ocr": "/data/upload/3/0a1b2c3d-a.png"},
                "annotations": [
                    {
                        "result": [
                            _REGION | {"value": _PERCENT_BOX},
                            _REGION | {"value": _PERCENT_BOX | {"text": ["OPEN"]}},
                        ]
                    }
                ],
            }
        ],
    ),
    "cvat": (
        "annotations.xml",
        '<annotations><image name="a.png"><box xtl="10" ytl="20" xbr="110" ybr="50">'
        '<attribute name="text">OPEN</attribute></box></image></annotations>',
    ),
    "cvat-video": (
        "annotations.xml",
        '<annotations><track label="sign"><box frame="7" outside="0" xtl="10" ytl="20" xbr="110" '
        'ybr="50"/><box frame="8" outside="1" xtl="1" ytl="2" xbr="3" ybr="4"/>'
        "</track></annotations>",
    ),
    "voc": (
        "Annotations/a.xml",
        "<annotation><filename>old.png</filename><object><name>sign</name><bndbox><xmin>10</xmin>"
        "<ymin>20</ymin><xmax>110</xmax><ymax>50</ymax></bndbox></object></annotation>",
    ),
    "label-studio-min": (
        "project.json",
        [
            {"id": 1, "ocr": "/data/upload/3/0a1b2c3d-b.png"},
            {
                "id": 2,
                "ocr": "/data/upload/3/0a1b2c3d-a.png",
                "bbox": [_REGION | _PERCENT_BOX],
                "label": [_REGION | _PERCENT_BOX | {"labels": ["Text"]}],
                "transcription": "OPEN",
                "annotator": 1,
            },
        ],
    ),
    "funsd": ("a.json", {"form": [{"words": [{"box": [10, 20, 110, 50], "text": "OPEN"}]}]}),
    "coco-text": (
        "cocotext.json",
        {
            "imgs": {"7": {"file_name": "a.png"}, "8": {"file_name": "b.png", "set": "test"}},
            "anns": {"1": {"image_id": 7, "mask": FLAT_POINTS, "utf8_string": "OPEN"}},
        },
    ),
    "textocr": (
        "textocr.json",
        {
            "imgs": {"a": {"file_name": "train/a.png"}},
            "anns": {"a_1": {"image_id": "a", "points": FLAT_POINTS, "utf8_string": "OPEN"}},
        },
    ),
    "hiertext": (
        "validation.jsonl",
        {
            "annotations": [
                {
                    "image_id": "a",
                    "paragraphs": [{"lines": [{"words": [{"vertices": POINTS, "text": "OPEN"}]}]}],
                }
            ]
        },
    ),
    "ctw1500-xml": (
        "a.xml",
        '<A><image file="a.png"><box>'
        f"<label>OPEN</label><segs>{POINTS_LINE}</segs></box></image></A>",
    ),
}


def write_files(directory, contents):
    """Write each relative path's content: a string as it is, and anything else as JSON."""
    for name, content in contents.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (directory / name).write_bytes(text.encode())
    return directory


def write_dataset(directory, label_name, content):
    """Write one label file and the 200 x 100 image images/A.PNG."""
    (directory / "images").mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (200, 100)).save(directory / "images" / "A.PNG")
    return write_files(directory, {label_name: content})


def read_words(path, format=None):
    return [word for sample in read_dataset(path, format).samples for word in sample.words]


def create_exif(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif
