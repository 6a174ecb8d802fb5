"""Makes the datasets of mix.json from the sources of sources.tsv, beside them in one folder.

floors/          seamless ground and floor materials, for `synth --textures` and as negatives
people-aerial/   tiles of drone photos, with model-labelled boxes around their people
people-photos/   everyday photos, with boxes around their people
people-small/    sheets of those people, shrunk to the sizes at which a drone sees them
people-thermal/  thermal frames from a drone at 60 to 130 m, likewise
people-swimming/ a lake from a drone, likewise, and marked as water
scenes/          everyday photos without landing pads
"""

import argparse
import csv
import itertools
import json
import math
import random
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image, ImageOps, ImageStat

# A sheet of materials is a grid of thumbnails on white.
THUMBNAIL_PX, MARGIN_PX, COLUMN_PX, ROW_PX = 128, 16, 144, 176
FLOOR_KINDS = (
    "Asphalt Bricks Carpet Concrete DiamondPlate Granite Grass Gravel Ground Marble Moss "
    "PavingStones Planks Road Rocks Rubber ScatteredLeaves Snow Terrazzo Tiles Travertine Wood "
    "WoodChips WoodFloor"
)
FLOORS_PER_KIND = {"PavingStones": 40, "Tiles": 40, "Ground": 24, "WoodFloor": 16}
FLOORS_PER_OTHER_KIND = 6
FLOOR_REPEATS = 4

# COCO's numbers for CC BY 2.0, no known restrictions, and works of the US government.
FREE_COCO_LICENCES = (4, 7, 8)
COCO_SOURCES = {"coco-a": "train", "coco-b": "train", "coco-c": "train", "coco-d": "val"}
# COCO boxes about this many people in a photo, and marks the rest as a crowd.
MOST_COCO_PEOPLE = 12

SHEETS, SHEET_CELLS, SHEET_CELL_PX = 400, 5, 96
SMALL_PERSON_PX = (14, 64)

LAKE_STEP = 2
LAKE_GRID = (32, 18)
LAKE_FRAMES_WITH_SKY = ("12047.jpg", "12049.jpg")

THERMAL_STEP = 3  # neighbouring frames are nearly alike
THERMAL_VAL_DAY = "20210120"

TILE_PX = 512
# Each source's photos are tiled at these scales, at which its people span about 12 to 60 px.
AERIAL_ZOOMS = {"heridal": (0.25, 0.4, 0.62), "chia-people": (0.38, 0.6, 1.0)}
AERIAL_VAL_PHOTOS = ("train_ZRI_2082",)
EMPTY_TILE_STEP = 6


@dataclass
class Picture:
    name: str
    pixels: Image.Image
    fields: dict[str, str]
    people: list[list[float]] = field(default_factory=list)  # x, y, width, height
    crowds: list[list[float]] = field(default_factory=list)


def thumbnails(sheet: Image.Image) -> Iterator[Image.Image]:
    """The square ones: a material of another shape leaves white below or beside it."""
    side = THUMBNAIL_PX
    for top in range(MARGIN_PX, sheet.height - side, ROW_PX):
        for left in range(MARGIN_PX, sheet.width - side + 1, COLUMN_PX):
            cell = sheet.crop((left, top, left + side, top + side))
            rims = (cell.crop((0, side - 8, side, side)), cell.crop((side - 8, 0, side, side)))
            if all(min(ImageStat.Stat(rim).mean) < 250 for rim in rims):
                yield cell


def repeated(cell: Image.Image) -> Image.Image:
    whole = Image.new("RGB", (cell.width * FLOOR_REPEATS, cell.height * FLOOR_REPEATS))
    for top in range(0, whole.height, cell.height):
        for left in range(0, whole.width, cell.width):
            whole.paste(cell, (left, top))
    return whole


def floors(data: Path) -> Iterator[Picture]:
    for kind in FLOOR_KINDS.split():
        cells = list(thumbnails(Image.open(data / f"ambientcg/{kind}.webp").convert("RGB")))
        count = min(len(cells), FLOORS_PER_KIND.get(kind, FLOORS_PER_OTHER_KIND))
        for number in range(count):
            cell = cells[number * len(cells) // count]
            yield Picture(f"{kind}-{number:02}.jpg", repeated(cell), {})


def yolo_boxes(path: Path, pixels: Image.Image) -> Iterator[tuple[int, list[float]]]:
    """Each box's class, and the box in pixels."""
    width, height = pixels.size
    for line in path.read_text().splitlines():
        kind, x, y, w, h = map(float, line.split())
        yield int(kind), [(x - w / 2) * width, (y - h / 2) * height, w * width, h * height]


def coco_photos(data: Path) -> Iterator[Picture]:
    for source, split in COCO_SOURCES.items():
        for folder in ("train2017", "val2017"):
            labels = json.loads(
                (data / source / f"annotations/instances_{folder}.json").read_text()
            )
            people = defaultdict(list)
            for box in labels["annotations"]:
                if box["category_id"] == 1:
                    people[box["image_id"], bool(box["iscrowd"])].append(box["bbox"])
            for image in labels["images"]:
                if image["license"] not in FREE_COCO_LICENCES:
                    continue
                yield Picture(
                    image["file_name"],
                    Image.open(data / source / folder / image["file_name"]),
                    {"split": split, "flickr_url": image["flickr_url"]},
                    people[image["id"], False],
                    people[image["id"], True],
                )


def coco_people(data: Path) -> Iterator[Picture]:
    """This copy lacks the licences, which come from another, and boxes a crowd as one person."""
    listed = json.loads((data / "coco-licences/captions_val2017.json").read_text())["images"]
    free = {it["file_name"]: it for it in listed if it["license"] in FREE_COCO_LICENCES}
    for path in sorted((data / "coco-people").glob("*/*.jpg")):
        if path.name not in free:
            continue
        pixels = Image.open(path)
        labels = data / "coco-people-boxes" / path.parent.name / f"{path.stem}.txt"
        people = [box for _, box in yolo_boxes(labels, pixels)]
        if len(people) <= MOST_COCO_PEOPLE:
            fields = {"split": "train", "flickr_url": free[path.name]["flickr_url"]}
            yield Picture(path.name, pixels, fields, people)


def street_photos(data: Path) -> Iterator[Picture]:
    people = defaultdict(list)
    for table in sorted((data / "open-images-boxes").glob("*.csv")):
        for row in csv.DictReader(table.read_text().splitlines()):
            if row["category_id"] == "1":
                people[row["file_name"]].append(json.loads(row["bbox"]))
    for path in sorted((data / "open-images-streets").glob("*.jpg")):
        if people[path.name]:
            yield Picture(path.name, Image.open(path), {"split": "train"}, people[path.name])


def everyday_photos(data: Path) -> Iterator[Picture]:
    """Each once, though the copies overlap."""
    seen = set()
    for picture in itertools.chain(coco_photos(data), coco_people(data), street_photos(data)):
        if picture.name not in seen:
            seen.add(picture.name)
            yield picture


def paste_person(sheet: Picture, photo: Picture, left: int, top: int, dice: random.Random) -> None:
    """Fills a cell with the surroundings of one of the photo's people."""
    x, y, width, height = dice.choice(photo.people)
    wanted_px = SMALL_PERSON_PX[0] * (SMALL_PERSON_PX[1] / SMALL_PERSON_PX[0]) ** dice.random()
    side = min(SHEET_CELL_PX * max(width, height, wanted_px) / wanted_px, *photo.pixels.size)
    x0 = min(max(x + width / 2 - side * dice.uniform(0.3, 0.7), 0), photo.pixels.width - side)
    y0 = min(max(y + height / 2 - side * dice.uniform(0.3, 0.7), 0), photo.pixels.height - side)
    size, zoom = (SHEET_CELL_PX, SHEET_CELL_PX), SHEET_CELL_PX / side
    region = (x0, y0, int(x0 + side), int(y0 + side))
    sheet.pixels.paste(photo.pixels.resize(size, box=region, reducing_gap=2), (left, top))
    for box in photo.people + photo.crowds:
        x1, y1 = max(box[0] - x0, 0), max(box[1] - y0, 0)
        x2, y2 = min(box[0] + box[2] - x0, side), min(box[1] + box[3] - y0, side)
        if x2 > x1 and y2 > y1:
            whole = box in photo.people and (x2 - x1) * (y2 - y1) > 0.6 * box[2] * box[3]
            shown = [left + x1 * zoom, top + y1 * zoom, (x2 - x1) * zoom, (y2 - y1) * zoom]
            (sheet.people if whole else sheet.crowds).append(shown)


def small_people(data: Path) -> Iterator[Picture]:
    """Close-ups are left out: shrunk, they would be faces."""
    photos = [
        photo
        for photo in everyday_photos(data)
        if photo.fields["split"] == "train"
        and photo.people
        and max(max(box[2:]) for box in photo.people) < 0.75 * min(photo.pixels.size)
    ]
    dice = random.Random(1)
    side = SHEET_CELLS * SHEET_CELL_PX
    for number in range(SHEETS):
        sheet = Picture(f"{number:03}.jpg", Image.new("RGB", (side, side)), {"split": "train"})
        for left, top in itertools.product(range(0, side, SHEET_CELL_PX), repeat=2):
            paste_person(sheet, dice.choice(photos), left, top, dice)
        yield sheet


def water_around(boxes: list[list[float]], pixels: Image.Image) -> str:
    """The field `hazards`: water in every cell that no box touches, and else unknown."""
    columns, rows = LAKE_GRID
    across, down = pixels.width / columns, pixels.height / rows
    cells = ["w"] * (columns * rows)
    for x, y, width, height in boxes:
        for row in range(int(y / down), min(rows, int((y + height) / down) + 1)):
            for column in range(int(x / across), min(columns, int((x + width) / across) + 1)):
                cells[row * columns + column] = "?"
    runs = "".join(f"{len(list(run))}{letter}" for letter, run in itertools.groupby(cells))
    return f"{columns}x{rows}:{runs}"


def lake_frames(data: Path) -> Iterator[Picture]:
    """Class 0 is a swimmer. The people in boats have no boxes, so all else is doubtful."""
    for path in sorted((data / "seadronessee/images").glob("*.jpg"))[::LAKE_STEP]:
        if path.name in LAKE_FRAMES_WITH_SKY:
            continue
        pixels = Image.open(path)
        boxes = list(yolo_boxes(data / f"seadronessee/labels/{path.stem}.txt", pixels))
        people = [box for kind, box in boxes if kind == 0]
        doubtful = [box for kind, box in boxes if kind != 0]
        fields = {"split": "train", "hazards": water_around(people + doubtful, pixels)}
        yield Picture(path.name, pixels, fields, people, doubtful)


def thermal_frames(data: Path) -> Iterator[Picture]:
    """Every other one is a negative: by daylight, people are as often dark as bright."""
    frames = []
    for folder in ("train", "val", "test"):
        labels = json.loads((data / f"hit-uav/annotations/{folder}.json").read_text())
        names = {category["id"]: category["name"] for category in labels["categories"]}
        boxes = defaultdict(list)
        for box in labels["annotation"]:
            boxes[box["image_id"], names[box["category_id"]]].append(box["bbox"])
        for image in labels["images"]:
            people = boxes[image["id"], "Person"]
            # A bicycle's box may hold its rider, who then has no other.
            doubtful = boxes[image["id"], "DontCare"] + boxes[image["id"], "Bicycle"]
            if people:
                frames.append((image["filename"], folder, image["date_captured"], people, doubtful))
    frames.sort(key=lambda frame: frame[0].rpartition("_")[2])
    for number, (name, folder, day, people, doubtful) in enumerate(frames[::THERMAL_STEP]):
        pixels = Image.open(data / "hit-uav" / folder / name).convert("L")
        fields = {"split": "val" if day == THERMAL_VAL_DAY else "train", "group": day}
        shown = ImageOps.invert(pixels) if number % 2 else pixels
        yield Picture(name, shown, fields, people, doubtful)


def tile_starts(length: int) -> list[int]:
    steps = math.ceil(length / TILE_PX) - 1
    return [step * (length - TILE_PX) // max(steps, 1) for step in range(steps + 1)]


def tiles(photo: Picture, zoom: float) -> Iterator[Picture]:
    """They cover the scaled photo. A person who is mostly outside a tile is doubtful in it."""
    size = (round(photo.pixels.width * zoom), round(photo.pixels.height * zoom))
    pixels = photo.pixels.resize(size, reducing_gap=2)
    for left, top in itertools.product(tile_starts(size[0]), tile_starts(size[1])):
        name = f"{photo.name}-{size[0]}-{left}-{top}.jpg"
        tile = Picture(name, pixels.crop((left, top, left + TILE_PX, top + TILE_PX)), photo.fields)
        for box in photo.people + photo.crowds:
            x, y, width, height = (value * zoom for value in box)
            x1, y1 = max(x - left, 0), max(y - top, 0)
            x2, y2 = min(x + width - left, TILE_PX), min(y + height - top, TILE_PX)
            if x2 > x1 and y2 > y1:
                whole = box in photo.people and (x2 - x1) * (y2 - y1) > 0.6 * width * height
                (tile.people if whole else tile.crowds).append([x1, y1, x2 - x1, y2 - y1])
        yield tile


def aerial_photos(data: Path, source: str) -> Iterator[Picture]:
    """Those of the table named after the source, whose boxes a model drew by looking at them."""
    rows = csv.DictReader((data / f"labels/{source}.csv").read_text().splitlines())
    for name, boxes in itertools.groupby(rows, lambda row: row["image_name"]):
        path = data / source / name
        split = "val" if path.stem in AERIAL_VAL_PHOTOS else "train"
        group = f"{source}-{path.stem}"
        photo = Picture(group, Image.open(path), {"split": split, "group": group})
        for row in boxes:
            box = [float(row[key]) for key in "xywh"]
            (photo.crowds if row["iscrowd"] == "1" else photo.people).append(box)
        yield photo


def aerial_people(data: Path) -> Iterator[Picture]:
    empty = itertools.count()
    for source, zooms in AERIAL_ZOOMS.items():
        for photo, zoom in itertools.product(aerial_photos(data, source), zooms):
            for tile in tiles(photo, zoom):
                if tile.people or next(empty) % EMPTY_TILE_STEP == 0:
                    yield tile


def scenes(data: Path) -> Iterator[Picture]:
    """Most were turned by the copy's maker, which loosened their boxes: so none is used."""
    for path in sorted((data / "open-images-scenes").glob("*/*.jpg")):
        photo_id = path.name.partition("_")[0]
        pixels = Image.open(path)
        pixels.thumbnail((640, 640))
        yield Picture(f"{photo_id}.jpg", pixels, {})


def write(folder: Path, pictures: Iterable[Picture], *, labelled: bool) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    pictures_folder = folder / "images" if labelled else folder
    pictures_folder.mkdir(parents=True)
    images: list[dict[str, object]] = []
    boxes: list[dict[str, object]] = []
    for number, picture in enumerate(pictures, 1):
        picture.pixels.convert("RGB").save(pictures_folder / picture.name, quality=92)
        width, height = picture.pixels.size
        image = {"id": number, "file_name": picture.name, "width": width, "height": height}
        images.append(image | picture.fields)
        for is_crowd, listed in enumerate((picture.people, picture.crowds)):
            for box in listed:
                ids = {"id": len(boxes) + 1, "image_id": number, "category_id": 1}
                boxes.append({**ids, "bbox": box, "iscrowd": is_crowd})
    if labelled:
        labels = {"images": images, "annotations": boxes}
        categories = {"categories": [{"id": 1, "name": "person"}]}
        (folder / "annotations.json").write_text(json.dumps(labels | categories))
    print(f"{folder}: {len(images)} pictures, {len(boxes)} boxes")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="where model/fetch.sh put the sources")
    data = parser.parse_args().data
    with Path(__file__).with_name("sources.tsv").open() as table:
        for source in csv.DictReader(table, delimiter="\t"):
            if not (data / source["name"]).is_dir():
                raise SystemExit(f"{data / source['name']} is missing; run model/fetch.sh first")
    write(data / "floors", floors(data), labelled=False)
    write(data / "people-aerial", aerial_people(data), labelled=True)
    write(data / "people-photos", everyday_photos(data), labelled=True)
    write(data / "people-small", small_people(data), labelled=True)
    write(data / "people-swimming", lake_frames(data), labelled=True)
    write(data / "people-thermal", thermal_frames(data), labelled=True)
    write(data / "scenes", scenes(data), labelled=False)


if __name__ == "__main__":
    main()
