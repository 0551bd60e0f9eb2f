"""Reading and writing video files, frame by frame."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tf_textdet.errors import TextdetError
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.limits import check_pixel_limit

VIDEO_SUFFIXES = frozenset(".mp4 .m4v .mov .avi .mkv .webm .mpg .mpeg .wmv".split())
DEFAULT_FRAME_RATE = 25  # For a file that does not specify one.
_FFMPEG_QUIET_LOG_LEVEL = "-8"


class VideoFrame(LazyImage):
    """A video frame. `page` is the frame number, from 1. `frame_rate` is in frames per second."""

    def __init__(self, pixels: np.ndarray, name: str, frame_number: int, frame_rate: float) -> None:
        super().__init__(pixels, name, frame_number)
        self.frame_rate = frame_rate


def iterate_video_frames(path: Path) -> Iterator[VideoFrame]:
    """Yield the frames of a video file, with its rotation metadata applied.

    Raises:
        TextdetError: If the file is missing, has no decodable frame or is over the pixel limit.
    """
    if not path.is_file():
        raise TextdetError(f"{path}: No such file or directory")
    # FFmpeg's log would repeat the errors raised here, over several lines.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET_LOG_LEVEL)
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    frame_count = 0
    try:
        stored_frame_rate = capture.get(cv2.CAP_PROP_FPS)
        frame_rate = stored_frame_rate if stored_frame_rate > 0 else DEFAULT_FRAME_RATE
        check_pixel_limit(
            capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        )
        while True:
            has_frame, bgr_pixels = capture.read()
            if not has_frame:
                break
            frame_count += 1
            pixels = cv2.cvtColor(bgr_pixels, cv2.COLOR_BGR2RGB)
            yield VideoFrame(pixels, str(path), frame_count, frame_rate)
    except TextdetError as error:
        raise TextdetError(f"{path}: {error}") from error
    finally:
        capture.release()
    if not frame_count:
        raise TextdetError(f"{path}: not a video, or in an unsupported format")


class VideoWriter:
    """Writes an MP4 file with the size and frame rate of `first_frame`.

    Raises:
        TextdetError: If `path` cannot be opened for writing.
    """

    def __init__(self, path: Path, first_frame: VideoFrame) -> None:
        size_wh = (first_frame.width, first_frame.height)
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        self._writer = cv2.VideoWriter(str(path), codec, first_frame.frame_rate, size_wh)
        if not self._writer.isOpened():
            raise TextdetError(f"{path}: cannot open the video file for writing")

    def write(self, pixels: np.ndarray) -> None:
        """Append a (height, width, 3) uint8 RGB frame."""
        self._writer.write(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        """Finalize the file."""
        self._writer.release()
