"""Label formats, one module each. docs/labels.md describes them."""

from tf_textdet.data.formats.base import FileFormat, LineFormat
from tf_textdet.data.formats.coco import COCO
from tf_textdet.data.formats.coco_text import COCO_TEXT, TEXTOCR
from tf_textdet.data.formats.ctw1500 import CTW1500_OLD, CTW1500_XML
from tf_textdet.data.formats.cvat import CVAT, CVAT_VIDEO
from tf_textdet.data.formats.detect import DETECT
from tf_textdet.data.formats.funsd import FUNSD
from tf_textdet.data.formats.hiertext import HIERTEXT
from tf_textdet.data.formats.icdar import ICDAR_2013, ICDAR_2015, MLT
from tf_textdet.data.formats.label_studio import LABEL_STUDIO, LABEL_STUDIO_MIN
from tf_textdet.data.formats.labelme import LABELME
from tf_textdet.data.formats.matlab import MATLAB
from tf_textdet.data.formats.mmocr import MMOCR
from tf_textdet.data.formats.paddleocr import PADDLEOCR
from tf_textdet.data.formats.polygons import POLYGONS, POLYGONS_YX
from tf_textdet.data.formats.td500 import TD500
from tf_textdet.data.formats.totaltext import TOTAL_TEXT
from tf_textdet.data.formats.voc import VOC
from tf_textdet.data.formats.yolo import YOLO

FILE_FORMATS: dict[str, FileFormat] = {
    "mat": MATLAB,
    "ctw1500-xml": CTW1500_XML,
    "cvat": CVAT,
    "cvat-video": CVAT_VIDEO,
    "voc": VOC,
    "detect": DETECT,
    "coco": COCO,
    "mmocr": MMOCR,
    "labelme": LABELME,
    "label-studio": LABEL_STUDIO,
    "label-studio-min": LABEL_STUDIO_MIN,
    "funsd": FUNSD,
    "textocr": TEXTOCR,
    "coco-text": COCO_TEXT,
    "hiertext": HIERTEXT,
    "paddleocr": PADDLEOCR,
    "totaltext": TOTAL_TEXT,
}
LINE_FORMATS: dict[str, LineFormat] = {
    "polygons": POLYGONS,
    "polygons-yx": POLYGONS_YX,
    "icdar2013": ICDAR_2013,
    "icdar2015": ICDAR_2015,
    "mlt": MLT,
    "ctw1500-old": CTW1500_OLD,
    "td500": TD500,
    "yolo": YOLO,
}
FORMAT_NAMES = (*LINE_FORMATS, *FILE_FORMATS)
