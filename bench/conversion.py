"""`alight convert` beside other converters. Each is a whole process that reads the same files."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from programs import Programs
from timing import Cost, against_goal, median, print_row, time_command

GOAL = 0.5
BOXES_PER_PICTURE = 3
JOBS = (
    ("csv", "coco", "polars"),
    ("coco", "voc", "globox"),
    ("voc", "coco", "globox"),
    ("coco", "yolo", "globox"),
)


def write_table(path: Path, rows: int) -> Path:
    dice = np.random.default_rng(2)
    with path.open("w") as file:
        file.write("image_name,x,y,w,h,angle,class,origin,image_width,image_height\n")
        for row, (x, y, w, h, angle) in enumerate(dice.random((rows, 5)).tolist()):
            box = f"{1500 * x:.1f},{700 * y:.1f},{20 + 380 * w:.1f},{20 + 340 * h:.1f}"
            name, kind = f"{row // BOXES_PER_PICTURE:07}.jpg", ("surface", "pad")[row % 7 == 0]
            file.write(f"{name},{box},{60 * angle:.1f},{kind},corner,1920,1080\n")
    return path


def _boxes_in(folder: Path, kind: str) -> int:
    if kind == "coco":
        return len(json.loads((folder / "annotations.json").read_text())["annotations"])
    pattern, mark = ("*.xml", "<bndbox>") if kind == "voc" else ("0*.txt", ".")
    marks = sum(path.read_text().count(mark) for path in folder.rglob(pattern))
    return marks if kind == "voc" else marks // 4


def _measure(command: list[object], out: Path, kind: str, rows: int) -> Cost:
    shutil.rmtree(out, ignore_errors=True)
    cost, _ = time_command([*command, out])
    if _boxes_in(out, kind) != rows:
        raise SystemExit(f"{out} does not hold {rows} boxes")
    return cost


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    convert = [programs.build / "bin/alight", "convert", "--json", "--labels-only"]
    script = [sys.executable, Path(__file__).with_name("conversion_peer.py")]
    for rows in (300, 300_000):
        print(f"\nconvert of {rows:,} boxes, whole process")
        sources = {"csv": write_table(scratch / "boxes.csv", rows)}
        for kind_from, kind_to, peer in JOBS:
            source, out = sources[kind_from], scratch / f"{kind_from}-to-{kind_to}"
            ours, theirs = [], []
            for _ in range(rounds):
                command: list[object] = [*script, peer, kind_from, kind_to, source]
                theirs.append(_measure(command, out, kind_to, rows))
                ours.append(
                    _measure([*convert, source, "--to", kind_to, "--out"], out, kind_to, rows)
                )
            sources.setdefault(
                kind_to, out / ("Annotations" if kind_to == "voc" else "annotations.json")
            )
            print_row(f"{kind_from} to {kind_to}, {peer}", median(theirs))
            print_row("  alight", median(ours), against_goal(median(ours), median(theirs), GOAL))
