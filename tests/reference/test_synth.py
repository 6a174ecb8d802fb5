"""Reads a simulated flight with pycocotools and NumPy, and checks its files against each other."""

import csv
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from attitude import ned_from_body
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval


def points_ned(image, pose, depth_m):
    """Each pixel's point, from the lens in the labels and the pose in truth.csv."""
    fx, fy, cx, cy = image["camera"]["fx_fy_cx_cy_px"]
    k1, k2, p1, p2 = image["camera"]["distortion"][:4]
    rows, columns = np.indices(depth_m.shape)
    x, y = bent_x, bent_y = (columns - cx) / fx, (rows - cy) / fy
    for _ in range(20):
        r2 = x * x + y * y
        gain = 1 + k1 * r2 + k2 * r2 * r2
        x, y = (
            (bent_x - 2 * p1 * x * y - p2 * (r2 + 2 * x * x)) / gain,
            (bent_y - 2 * p2 * x * y - p1 * (r2 + 2 * y * y)) / gain,
        )
    body = np.stack([-y, x, np.ones_like(x)], -1) * depth_m[..., None]
    roll, pitch, yaw = (float(pose[f"{name}_deg"]) for name in ("roll", "pitch", "yaw"))
    position = [float(pose[f"{name}_m"]) for name in ("north", "east", "down")]
    return body @ ned_from_body(roll, pitch, yaw).T + position


def check_scoring(coco):
    assert [kind["name"] for kind in coco.loadCats([1, 2, 3, 4])] == [
        "surface",
        "person",
        "pad",
        "flag",
    ]
    found = [
        {key: box[key] for key in ("image_id", "category_id", "bbox")} | {"score": 1}
        for box in coco.anns.values()
    ]
    scoring = COCOeval(coco, coco.loadRes(found), "bbox")
    scoring.evaluate()
    scoring.accumulate()
    scoring.summarize()
    assert scoring.stats[0] == 1


def check_frames(coco, folder):
    poses = list(csv.DictReader((folder / "truth.csv").read_text().splitlines()))
    planes: dict[int, tuple] = {}
    seen_again = 0
    for image, pose in zip(coco.dataset["images"], poses, strict=True):
        assert pose["image"] == image["file_name"]
        with Image.open(folder / "images" / image["file_name"]) as picture:
            assert picture.size == (image["width"], image["height"])
        truth = np.load(folder / "truth" / image["file_name"].replace(".jpg", ".npy"))
        points = points_ned(image, pose, truth["depth_m"])
        boxes = coco.imgToAnns[image["id"]]
        annotated = truth["instance"][(truth["class"] >= 1) & (truth["class"] <= 4)]
        assert sorted(box["instance"] for box in boxes) == list(np.unique(annotated))
        for box in boxes:
            mask = truth["instance"] == box["instance"]
            rows, columns = np.nonzero(mask)
            x, y, width, height = box["bbox"]
            assert box["area"] == mask.sum()
            assert 0 <= x <= columns.min() and columns.max() < x + width <= image["width"]
            assert 0 <= y <= rows.min() and rows.max() < y + height <= image["height"]
            if box["area"] < 200 or np.ptp(truth["normal"][mask], axis=0).max() > 1e-3:
                continue
            centre = points[mask].mean(axis=0)
            normal = np.linalg.svd(points[mask] - centre, full_matrices=False)[2][2]
            assert abs(np.degrees(np.arccos(abs(normal[2]))) - box["slope_deg"]) <= 0.01
            seen_again += box["instance"] in planes
            first_centre, first_normal = planes.setdefault(box["instance"], (centre, normal))
            assert abs((centre - first_centre) @ first_normal) < 0.005
    assert len(planes) >= 5 and seen_again >= 5


def hazards_of(image):
    size, runs = image["hazards"].split(":")
    columns, rows = map(int, size.split("x"))
    cells = "".join(letter * int(count) for count, letter in re.findall(r"(\d+)(\D)", runs))
    return np.array(list(cells)).reshape(rows, columns)


def render(folder, *arguments):
    """Each frame's labels and its pixels' classes."""
    subprocess.run([sys.argv[1], "synth", "--truth-maps", "--out", folder, *arguments], check=True)
    for image in json.loads((folder / "annotations.json").read_text())["images"]:
        yield image, np.load(folder / "truth" / image["file_name"].replace(".jpg", ".npy"))["class"]


def expected_hazards(classes, cell_px):
    """The letters for bare ground, and each cell's share of ground and of hazards."""
    rows, columns = (side // cell_px for side in classes.shape)
    cells = classes.reshape(rows, cell_px, columns, cell_px)
    ground, *counts = ((cells == kind).sum(axis=(1, 3)) for kind in (5, 7, 8, 9))
    total = np.sum(counts, axis=0)
    commonest = np.array(list("wtv"))[np.argmax(counts, axis=0)]
    letters = np.where(10 * total >= 4 * cell_px**2, commonest, ".")
    return letters, ground / cell_px**2, total / cell_px**2


def check_hazards(folder):
    seen = []
    for world, height, size, cell_px in (
        ("urban", 40, "640x480", 10),
        ("water", 150, "256x192", 8),
    ):
        options = f"terrain --world {world} --height {height} --pitch 90 --fov 60 --size {size}"
        for image, classes in render(folder / world, *options.split(), "--count", "3"):
            found = hazards_of(image)
            letters, ground, _ = expected_hazards(classes, cell_px)
            crops = (found == "?") & (letters == ".") & (ground > 0)
            assert (found == letters)[~crops].all() and crops.mean() < 0.3
            assert "photo_ground" not in image
            seen += list(found.flat)
    assert all(seen.count(letter) >= 20 for letter in ".wtv")


def check_photo_ground(folder):
    (folder / "photos").mkdir()
    Image.new("RGB", (128, 128), "olive").save(folder / "photos" / "plain.png")
    options = "terrain --world desert --height 20 --pitch 90 --size 128x96 --count 1"
    [(image, classes)] = render(folder / "photo", *options.split(), "--textures", folder / "photos")
    letters, ground, hazards = expected_hazards(classes, 8)
    letters[(letters == ".") & (ground + hazards >= 0.4)] = "?"
    assert image["photo_ground"] == 1 and (hazards_of(image) == letters).all()
    assert (letters == "?").mean() > 0.5


def check_three_worlds(folder):
    options = "roofs --preset method-1 --size 96x96 --count 6 --frames-per-world 2"
    worlds = [(image["group"], image["world"]) for image, _ in render(folder, *options.split())]
    assert worlds[::2] == worlds[1::2]
    assert sorted(kind for _, kind in worlds[::2]) == ["rural", "semi-urban", "urban"]


def main():
    options = "--world village --height 45 --pitch 75 --fps 1 --count 3 --size 400x300 --readout 0"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [sys.argv[1], "synth", "flight", "--truth-maps", "--out", folder, *options.split()],
            check=True,
        )
        coco = COCO(f"{folder}/annotations.json")
        check_scoring(coco)
        check_frames(coco, Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        check_hazards(Path(folder))
        check_photo_ground(Path(folder))
        check_three_worlds(Path(folder) / "three")


if __name__ == "__main__":
    main()
