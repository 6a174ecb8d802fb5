"""Cuts a model's mistakes on its own training pictures into sheets, for it to study.

Most of a picture teaches it nothing new. A sheet holds sixteen mistakes: things that it took for a
person, a pad or a flag, and true ones that it doubted.
"""

import argparse
import itertools
import json
import random
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PIL import Image

CLASSES = ("person", "pad", "flag")
CELL_PX, CELLS_ACROSS = 96, 4
LARGEST_PICTURE_PX = 512  # larger ones would be shrunk for the network
SKIPPED_PARTS = ("sim-roofs", "sim-terrain", "sim-corridor", "sim-mixed")  # too easy, or crowded
FALSE_SCORE, SURE_SCORE = 0.22, 0.6
SMALLEST_PX = 12
PICTURES_AT_ONCE = 2000

Item = TypeVar("Item")
Json = dict[str, Any]
Box = Sequence[float]  # x, y, width, height


class Mistake(NamedTuple):
    picture: Json
    box: Box


def in_batches(items: list[Item], size: int) -> list[list[Item]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def overlap(a: Box, b: Box) -> float:
    """As a share of the smaller box."""
    sides = [max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1)]
    return sides[0] * sides[1] / max(min(a[2] * a[3], b[2] * b[3]), 1)


def is_studied(picture: Json) -> bool:
    return (
        not picture["part"].startswith(SKIPPED_PARTS)
        and not set(picture["unlabelled"].split(",")) & set(CLASSES)
        and max(picture["width"], picture["height"]) <= LARGEST_PICTURE_PX
    )


def detect(program: Path, model: Path, pictures: Sequence[Json]) -> list[list[Json]]:
    options = ["--model", str(model), "--json", "--min-score", str(FALSE_SCORE), "--threads", "1"]
    names = [picture["file_name"] for picture in pictures]
    output = subprocess.check_output([str(program), "detect", *options, *names])
    return [json.loads(line)["objects"] for line in output.splitlines()]


def judge(picture: Json, finds: list[Json]) -> Iterator[tuple[str, bool, Mistake]]:
    """Each mistake, with its class and whether the thing is real."""
    for name in CLASSES:
        found = [find for find in finds if find["class"] == name]
        truths = [truth for truth in picture["truths"] if truth["class"] == name]
        for find in found:
            if all(overlap(find["box"], truth["bbox"]) < 0.2 for truth in truths):
                yield name, False, Mistake(picture, find["box"])
        for truth in truths:
            box = truth["bbox"]
            score = max((f["score"] for f in found if overlap(f["box"], box) > 0.5), default=0)
            plain = max(box[2:]) >= SMALLEST_PX and truth["area"] > 0.15 * box[2] * box[3]
            if plain and not truth["iscrowd"] and score < SURE_SCORE:
                yield name, True, Mistake(picture, box)


def window_on(mistake: Mistake, chance: random.Random) -> Box:
    sides = (mistake.picture["width"], mistake.picture["height"])
    side = min(max(CELL_PX, round(1.3 * max(mistake.box[2:]))), *sides)
    corner = []
    for axis in (0, 1):
        slack = max(side - mistake.box[axis + 2], 0) * chance.uniform(0.25, 0.75)
        corner.append(min(max(round(mistake.box[axis] - slack), 0), sides[axis] - side))
    return (*corner, side, side)


def label_in(truth: Json, window: Box, cell: tuple[int, int]) -> Json | None:
    """What shows too little of itself is a crowd, which is taught neither way."""
    box, zoom = truth["bbox"], CELL_PX / window[2]
    low = [max(box[i], window[i]) for i in (0, 1)]
    sides = [min(box[i] + box[i + 2], window[i] + window[i + 2]) - low[i] for i in (0, 1)]
    if min(sides) <= 0:
        return None
    share = sides[0] * sides[1] / (box[2] * box[3])

    def moved(point: Box) -> list[float]:
        return [cell[i] + (point[i] - window[i]) * zoom for i in (0, 1)]

    label = {
        "category_id": CLASSES.index(truth["class"]) + 1,
        "bbox": [*moved(low), sides[0] * zoom, sides[1] * zoom],
        "area": truth["area"] * share * zoom**2,
        "iscrowd": int(truth["iscrowd"] or share < 0.5),
    }
    if "instance" in truth:  # then the area is a mask's, and tells what is mostly hidden
        label["instance"] = truth["instance"]
    if "centre_px" in truth:
        label["centre_px"] = moved(truth["centre_px"])
    return label


def write_sheet(path: Path, cuts: Sequence[tuple[Json, Box]]) -> list[Json]:
    sheet = Image.new("RGB", (CELL_PX * CELLS_ACROSS,) * 2)
    labels = []
    for index, (picture, window) in enumerate(cuts):
        cell = (index % CELLS_ACROSS * CELL_PX, index // CELLS_ACROSS * CELL_PX)
        x, y, side, _ = window
        with Image.open(picture["file_name"]) as source:
            sheet.paste(source.crop((x, y, x + side, y + side)).resize((CELL_PX,) * 2), cell)
        labels += [label_in(truth, window, cell) for truth in picture["truths"]]
    sheet.save(path, quality=95, subsampling=0)
    return [label for label in labels if label]


def read_pictures(split: Path) -> list[Json]:
    coco = json.loads(split.read_text())
    names = {category["id"]: category["name"] for category in coco["categories"]}
    pictures = {each["id"]: each | {"truths": []} for each in coco["images"] if is_studied(each)}
    for truth in coco["annotations"]:
        name = names[truth["category_id"]]
        if name in CLASSES and truth["image_id"] in pictures:
            pictures[truth["image_id"]]["truths"].append(truth | {"class": name})
    return list(pictures.values())


def choose(
    pictures: list[Json], finds: Iterator[list[Json]], chance: random.Random
) -> list[Mistake]:
    kinds = defaultdict(list)
    for picture, found in zip(pictures, finds, strict=True):
        # One of each kind, or crowded pictures would fill the sheets.
        worst = {(name, real): each for name, real, each in reversed(list(judge(picture, found)))}
        for kind, mistake in worst.items():
            kinds[kind].append(mistake)
    chosen = []
    for name in CLASSES:
        false, doubted = kinds[name, False], kinds[name, True]
        print(f"{name}: {len(false)} false and {len(doubted)} doubted, in {len(pictures)} pictures")
        chosen += false + chance.sample(doubted, min(len(doubted), len(false)))
    chance.shuffle(chosen)
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("run", type=Path, help="a finished run of `alight train`")
    parser.add_argument("out", type=Path)
    given = parser.parse_args()
    chance = random.Random(0)
    pictures = read_pictures(given.run / "train.json")
    model = given.run / "model-int8.onnx"
    (given.out / "images").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(2) as pool:
        batches = in_batches(pictures, PICTURES_AT_ONCE)
        finds = pool.map(lambda batch: detect(given.program, model, batch), batches)
        mistakes = choose(pictures, itertools.chain.from_iterable(finds), chance)
        cuts = [(mistake.picture, window_on(mistake, chance)) for mistake in mistakes]
        sheets = in_batches(cuts, CELLS_ACROSS**2)
        names = [f"images/{index:06}.jpg" for index in range(len(sheets))]
        labels = list(pool.map(write_sheet, [given.out / name for name in names], sheets))
    side = CELL_PX * CELLS_ACROSS
    placed = [label | {"image_id": i} for i, sheet in enumerate(labels) for label in sheet]
    coco = {
        "categories": [{"id": i + 1, "name": name} for i, name in enumerate(CLASSES)],
        "images": [
            {"id": i, "file_name": name, "width": side, "height": side}
            for i, name in enumerate(names)
        ],
        "annotations": [label | {"id": i + 1} for i, label in enumerate(placed)],
    }
    (given.out / "annotations.json").write_text(json.dumps(coco))


if __name__ == "__main__":
    main()
