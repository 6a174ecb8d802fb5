"""Trained detectors give the boxes of an independent pipeline, to a pixel, on real photos.

Usage: check_trained.py ALIGHT SHARED_DATA NAME

NAME.onnx is looked for in the folder that ALIGHT_TEST_MODELS names; yolox-nano is also in the
shared data. ALIGHT_TEST_PHOTOS may name a folder of further JPEG photos.
"""

import os
import sys
import tempfile
from pathlib import Path

import pipelines
from PIL import ExifTags, Image

MODELS = {
    "yolox-nano": (",layout=yolox", pipelines.yolox),
    "yolov5n-fp16": ("", pipelines.yolov5),
    "yolov8n-int8": ("", pipelines.yolov8),
    "yolo11n-int8": ("", pipelines.yolov8),
    "yolo26n-int8": ("", pipelines.yolo26),
}
LEAST_SCORE = 0.02  # from the air these detectors are sure of little
LEAST_BOXES = 20


def gather_photos(shared, scratch):
    flights = sorted(shared.glob("flights/*/images"))
    photos = [sorted(folder.iterdir())[2] for folder in flights]
    if not photos:
        return []
    with Image.open(sorted((shared / "flights/sheffield/images").iterdir())[5]) as park:
        park.resize((333, 251)).save(scratch / "small.png")
        park.resize((4001, 2999)).save(scratch / "large.jpg")
        park.crop((0, 150, 797, 361)).save(scratch / "wide.jpg")
        park.crop((250, 0, 551, 431)).save(scratch / "tall.jpg")
        park.convert("L").save(scratch / "grey.jpg")
        tags = Image.Exif()
        tags[ExifTags.Base.Orientation] = 6
        park.save(scratch / "turned.jpg", exif=tags)
    further = os.environ.get("ALIGHT_TEST_PHOTOS")
    return (
        photos + sorted(scratch.iterdir()) + sorted(Path(further).glob("*.jpg") if further else [])
    )


def main(alight, shared, name):
    folder = os.environ.get("ALIGHT_TEST_MODELS")
    places = [Path(folder) / f"{name}.onnx"] if folder else []
    places += Path(shared).glob(f"models/{name}/*.onnx")
    model = next((path for path in places if path.exists()), None)
    if not model:
        print(f"Skipped: ALIGHT_TEST_MODELS names no folder with {name}.onnx.")
        return pipelines.SKIPPED
    settings, pipeline = MODELS[name]
    with tempfile.TemporaryDirectory() as scratch:
        photos = gather_photos(Path(shared), Path(scratch))
        if not photos:
            print(f"Skipped: {shared} has no flights.")
            return pipelines.SKIPPED
        count, worst_px = pipelines.compare(
            alight, f"{model}{settings}", pipelines.Network(model), pipeline, photos, LEAST_SCORE
        )
    print(f"{name}: {count} boxes in {len(photos)} photos, the worst {worst_px:.3f} px off")
    return 0 if count >= LEAST_BOXES else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
