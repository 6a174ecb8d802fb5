"""Checks a real detector's sweep: its truth against synth's, its scores against pycocotools."""

import contextlib
import csv
import io
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

BANDS = [(0, 8), (8, 12), (12, 16), (16, 24), (24, 32), (32, 48), (48, 96), (96, math.inf)]
AXES = ["character", "pose", "sun_elevation_deg", "height_m", "radius_m", "bearing_deg"]
FACETS = [*AXES, "region", "nadir", "size_px"]


def sweep(program, model, folder, options):
    command = [program, "sweep", "--model", f"{model},layout=yolox", "--out", folder]
    subprocess.run(command + options.split(), check=True, capture_output=True)
    lines = (folder / "detections.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines[1:]]


def facets_of(frames):
    """As the CSV spells them. An empty frame has those of the frame before it."""
    for frame in frames:
        if frame["person"]:
            span = max(frame["person"][2:])
            low, high = next(band for band in BANDS if band[0] <= span < band[1])
            facets = {k: frame[k] if k in AXES[:2] else f"{frame[k]:g}" for k in AXES}
            facets["region"] = frame["region"]
            facets["nadir"] = "inside" if frame["region"] == "nadir" else "outside"
            facets["size_px"] = f"{low} to {high}" if high < math.inf else f"from {low}"
        yield facets


def score(frames, threshold):
    truth, found = COCO(), COCO()
    boxes = {
        truth: [(f, f["person"], 1) for f in frames if f["person"]],
        found: [(f, box[:4], box[4]) for f in frames for box in f["found"][0]],
    }
    for coco, rows in boxes.items():
        coco.dataset = {
            "images": [{"id": f["frame"]} for f in frames],
            "categories": [{"id": 1}],
            "annotations": [
                {"id": i + 1, "image_id": f["frame"], "category_id": 1, "iscrowd": 0}
                | {"bbox": box, "area": box[2] * box[3], "score": value}
                for i, (f, box, value) in enumerate(rows)
            ],
        }
        coco.createIndex()
    judge = COCOeval(truth, found, "bbox")
    judge.params.areaRng, judge.params.maxDets = [[0, 1e10]], [100]
    judge.evaluate()
    judge.accumulate()
    kept = [
        match
        for image in filter(None, judge.evalImgs)
        for value, match in zip(image["dtScores"], image["dtMatches"][0], strict=True)
        if value >= threshold
    ]
    return {
        "ap50": judge.eval["precision"][0].mean(),
        "ap50_95": judge.eval["precision"].mean(),
        "hits": np.count_nonzero(kept),
        "false_alarms": kept.count(0),
    }


def check_scores(program, model, folder):
    grid = "--character runner --pose standing,prone --sun 35 --height 5,18 --radius 5,20"
    frames = sweep(program, model, folder, grid + " --bearing 0:270:90 --empty 0.25")
    threshold = json.loads((folder / "report.json").read_text())["models"][0]["threshold"]
    facets = list(facets_of(frames))
    with (folder / "figures.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert 0.2 < float(rows[0]["ap50"]) < 0.95, "the grid should hold both hits and misses"
    for row in rows:
        part = [
            frame
            for frame, own in zip(frames, facets, strict=True)
            if all(row[key] in ("", own[key]) for key in FACETS)
        ]
        assert int(row["frames"]) == len(part), row
        if not part:
            assert row["ap50"] == "", row
            continue
        with contextlib.redirect_stdout(io.StringIO()):
            expected = score(part, threshold)
        for key, value in expected.items():
            assert abs(float(row[key]) - value) < 1e-6, (key, value, row)
    print(f"{len(rows)} rows agree with pycocotools")


def check_frames(program, model, folder):
    """The paper's preset starts with the frames of synth's orbit, and detect sees the same."""
    grid = "--character hiker --pose standing --sun 10 --height 5 --radius 5 --bearing 0:6:2"
    frames = sweep(program, model, folder / "sweep", "--preset paper " + grid)
    orbit = [program, "synth", "people", "--preset", "orbit", "--count", "4", "--out"]
    subprocess.run([*orbit, folder / "orbit"], check=True, capture_output=True)
    labels = json.loads((folder / "orbit/annotations.json").read_text())["annotations"]
    detect = [program, "detect", folder / "orbit/images", "--json", "--model"]
    lines = subprocess.run([*detect, f"{model},layout=yolox"], check=True, capture_output=True)
    for frame, label, line in zip(frames, labels, lines.stdout.splitlines(), strict=True):
        assert np.allclose(frame["person"], label["bbox"], atol=0.01), (frame, label)
        best = next(o for o in json.loads(line)["objects"] if o["class"] == "person")
        assert np.allclose(frame["found"][0][0][:4], best["box"], atol=0.1), (frame, best)
        assert abs(frame["found"][0][0][4] - best["score"]) < 0.002, (frame, best)


def main():
    program, model = sys.argv[1], Path(sys.argv[2]) / "models/yolox-nano/yolox_nano.onnx"
    if not model.exists():
        print(f"Skipped: {model} is not there")
        sys.exit(77)
    with tempfile.TemporaryDirectory() as scratch:
        check_scores(program, model, Path(scratch) / "scores")
        check_frames(program, model, Path(scratch))


if __name__ == "__main__":
    main()
