"""A detector trained on COCO photographs, which never saw the simulator, must find its people.

Usage: people_detect.py ALIGHT SHARED_DATA [SEED [FRAMES]]

Renders standing people from 5 m up and 5 to 10 m away (the `near` preset), runs YOLOX-nano in ONNX
Runtime and scores it with pycocotools. FRAMES is 96 for each person, up to 3072.
"""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

SIDE_PX = 416
PERSON = 2
LEAST_AP50 = 0.85
SKIPPED = 77


def open_model(path):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def cells():
    """Column, row and stride of each of the network's outputs."""
    return np.array(
        [
            (column, row, stride)
            for stride in (8, 16, 32)
            for row in range(SIDE_PX // stride)
            for column in range(SIDE_PX // stride)
        ]
    )


def suppress(boxes, scores, overlap=0.45):
    order = np.argsort(-scores)
    while order.size:
        best, rest = order[0], order[1:]
        yield best
        low = np.maximum(boxes[best, :2], boxes[rest, :2])
        high = np.minimum(boxes[best, :2] + boxes[best, 2:], boxes[rest, :2] + boxes[rest, 2:])
        shared = np.clip(high - low, 0, None).prod(axis=1)
        union = boxes[best, 2:].prod() + boxes[rest, 2:].prod(axis=1) - shared
        order = rest[shared <= overlap * union]


def detect(model, grid, path):
    """People as (box, score), in a square picture's own pixels."""
    with Image.open(path) as picture:
        scale = picture.width / SIDE_PX
        small = picture.convert("RGB").resize((SIDE_PX, SIDE_PX), Image.Resampling.BILINEAR)
    bgr = np.asarray(small, np.float32)[:, :, ::-1].transpose(2, 0, 1)
    raw = model.run(None, {"images": np.ascontiguousarray(bgr[None])})[0][0]
    scores = raw[:, 4] * raw[:, 5]
    kept = scores > 0.01
    raw, grid, scores = raw[kept], grid[kept], scores[kept]
    centres = (raw[:, :2] + grid[:, :2]) * grid[:, 2:]
    sizes = np.exp(raw[:, 2:4]) * grid[:, 2:]
    boxes = np.hstack([centres - sizes / 2, sizes]) * scale
    return [(boxes[i].tolist(), float(scores[i])) for i in suppress(boxes, scores)]


def ap50(truth, found, images):
    scorer = COCOeval(truth, truth.loadRes(found), "bbox")
    scorer.params.catIds = [PERSON]
    scorer.params.imgIds = images
    scorer.evaluate()
    scorer.accumulate()
    scorer.summarize()
    return scorer.stats[1]


def main(alight, shared, seed="4001", frames="192"):
    weights = Path(shared) / "models/yolox-nano/yolox_nano.onnx"
    if not weights.exists():
        print(f"Skipped: {weights} is absent.")
        return SKIPPED
    model, grid = open_model(weights), cells()
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        out = Path(scratch) / "near"
        recipe = [alight, "synth", "people", "--preset", "near", "--json"]
        options = ["--seed", seed, "--count", frames, "--out", out]
        subprocess.run(recipe + options, check=True, stdout=subprocess.PIPE)
        truth = COCO(out / "annotations.json")
        images = truth.dataset["images"]
        people = truth.loadAnns(truth.getAnnIds(catIds=[PERSON]))
        assert len(images) == len(people) == int(frames)
        assert all(abs(i["height_m"] - 5) < 0.01 and 5 <= i["radius_m"] <= 10 for i in images)
        assert {box["pose"] for box in people} == {"standing"}
        found = [
            {"image_id": image["id"], "category_id": PERSON, "bbox": box, "score": score}
            for image in images
            for box, score in detect(model, grid, out / "images" / Path(image["file_name"]).name)
        ]
        figures = {"all": ap50(truth, found, [image["id"] for image in images])}
        for field in ("radius_m", "sun_elevation_deg"):
            for value in sorted({image[field] for image in images}):
                chosen = [image["id"] for image in images if image[field] == value]
                figures[f"{field} {value:g}"] = ap50(truth, found, chosen)
    for name, figure in figures.items():
        print(f"AP50 {figure:.3f}  {name}")
    return 0 if figures["all"] >= LEAST_AP50 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
