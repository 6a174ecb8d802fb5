"""Writes what a model takes for people in labelled pictures, for a confirmer to study.

The result is a COCO file whose boxes are of the class `person` or `mistake`.
"""

import argparse
import json
import random
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

PERSON, MISTAKE = 1, 2
# Well under the threshold: near misses are mistakes in another picture. Empty ground yields few.
LEAST_SCORE, LEAST_SCORE_ON_EMPTY_GROUND = 0.15, 0.06
SMALLEST_PX = 7
MOST_OF_A_KIND = 5  # in a simulated picture, or crowds would be most
MOST_IN_A_PHOTO = 12
REPEATS = {"people-aerial": 5}  # few, and the most like a flight's
PICTURES_AT_ONCE = 2000

Json = dict[str, Any]
Box = Sequence[float]  # x, y, width, height


def shared_area(a: Box, b: Box) -> float:
    sides = [max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1)]
    return sides[0] * sides[1]


def with_facts(picture: Json, labels: Path) -> Json:
    part = picture.get("part", labels.parent.name)
    return picture | {
        "file_name": str(labels.parent.resolve() / "images" / picture["file_name"]),  # or absolute
        "part": part,
        "group": f"{part}/{picture.get('group', picture['file_name'])}",
        "people": [],
    }


def read_pictures(labels: Path) -> list[Json]:
    """Those in which every person is labelled."""
    coco = json.loads(labels.read_text())
    person = next(each["id"] for each in coco["categories"] if each["name"] == "person")
    pictures = {each["id"]: with_facts(each, labels) for each in coco["images"]}
    for truth in coco["annotations"]:
        if truth["category_id"] == person:
            pictures[truth["image_id"]]["people"].append(truth)
    labelled = [each for each in pictures.values() if "person" not in each.get("unlabelled", ())]
    return list({each["file_name"]: each for each in labelled}.values())


def detect(program: Path, model: Path, pictures: Sequence[Json]) -> Iterator[list[Json]]:
    least = str(LEAST_SCORE_ON_EMPTY_GROUND)
    options = ["--model", str(model), "--json", "--min-score", least, "--threads", "1"]
    for first in range(0, len(pictures), PICTURES_AT_ONCE):
        names = [each["file_name"] for each in pictures[first : first + PICTURES_AT_ONCE]]
        for line in subprocess.check_output([program, "detect", *options, *names]).splitlines():
            yield [each for each in json.loads(line)["objects"] if each["class"] == "person"]


def kind_of(box: Box, people: list[Json]) -> int | None:
    """None for a box that is only near someone, or on someone who hardly shows."""
    for truth in people:
        areas = [each[2] * each[3] for each in (box, truth["bbox"])]
        shared = shared_area(box, truth["bbox"])
        shows = not truth["iscrowd"] and truth["area"] > 0.15 * areas[1]
        if shows and shared > 0.5 * min(areas) and shared > 0.15 * areas[0]:
            return PERSON if max(truth["bbox"][2:]) >= SMALLEST_PX else None
    return None if any(shared_area(box, truth["bbox"]) for truth in people) else MISTAKE


def choose(picture: Json, finds: list[Json], chance: random.Random) -> Iterator[Json]:
    if picture["people"] or not picture["part"].startswith("sim-"):
        finds = [find for find in finds if find["score"] >= LEAST_SCORE]
    kinds = [kind_of(find["box"], picture["people"]) for find in finds]
    most = MOST_OF_A_KIND if picture["part"].startswith("sim-") else MOST_IN_A_PHOTO
    for kind in PERSON, MISTAKE:
        alike = [find for find, own in zip(finds, kinds, strict=True) if own == kind]
        if kind == PERSON:
            chance.shuffle(alike)
        for find in alike[:most] * REPEATS.get(picture["part"], 1):
            yield {"category_id": kind, "bbox": find["box"], "detector_score": find["score"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("out", type=Path, help="the COCO file")
    parser.add_argument("labels", type=Path, nargs="+", help="from `synth`, or a run's train.json")
    given = parser.parse_args()
    chance = random.Random(0)
    pictures = [picture for labels in given.labels for picture in read_pictures(labels)]
    finds = detect(given.program, given.model, pictures)
    images: list[Json] = []
    boxes: list[Json] = []
    for picture, found in zip(pictures, finds, strict=True):
        if chosen := list(choose(picture, found, chance)):
            facts = {key: picture[key] for key in ("file_name", "width", "height", "group", "part")}
            boxes += [box | {"image_id": len(images)} for box in chosen]
            images.append(facts | {"id": len(images)})
    coco = {
        "categories": [{"id": PERSON, "name": "person"}, {"id": MISTAKE, "name": "mistake"}],
        "images": images,
        "annotations": [box | {"id": i + 1} for i, box in enumerate(boxes)],
    }
    given.out.write_text(json.dumps(coco))


if __name__ == "__main__":
    main()
