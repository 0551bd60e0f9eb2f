"""Detect text in camera frames, for example on a Raspberry Pi, without TensorFlow or a display."""

import argparse

import cv2

from tf_textdet import Detector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default="0", help="a camera index or a video file")
    parser.add_argument("--model", help="a preset or a .tflite file")
    parser.add_argument("--size", type=int, default=480, help="the input size; smaller is faster")
    parser.add_argument("--snapshot", help="an image file to overwrite with each frame's overlay")
    options = parser.parse_args()

    detector = Detector(options.model, size=options.size)
    camera = cv2.VideoCapture(int(options.source) if options.source.isdigit() else options.source)
    if not camera.isOpened():
        parser.exit(1, f"{options.source}: cannot open the camera or video file\n")
    while True:
        has_frame, bgr_frame = camera.read()
        if not has_frame:
            break
        image = cv2.cvtColor(bgr_frame, cv2.COLOR_BGR2RGB)
        detections = detector(image)
        print(len(detections), "words", detections.boxes.astype(int).tolist(), flush=True)
        if options.snapshot:
            cv2.imwrite(options.snapshot, cv2.cvtColor(detections.draw(image), cv2.COLOR_RGB2BGR))


if __name__ == "__main__":
    main()
