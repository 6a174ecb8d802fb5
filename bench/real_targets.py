"""A model on real photos that it was never trained on: H pads, people from above, false alarms.

model/fetch.sh model/targets/tests.tsv DATA
python bench/real_targets.py DATA --alight build/bin/alight
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

SHARED = Path(__file__).resolve().parents[2] / "shared/data"
PEER = SHARED / "models/yolox-nano/yolox_nano.onnx"
PEER_TILE_PX = 416  # its input, so that it sees every pixel
OUR_TILE_PX = 640
SMALLEST_PERSON_PX = 16
PRECISION = 0.8
EVERY_SCORE = ("--min-score", "0.01")

Json = dict[str, Any]
Box = Sequence[float]  # x, y, width, height


@dataclass(frozen=True)
class RealSet:
    name: str
    patterns: Sequence[str]
    labels_for_pictures: tuple[str, str]  # what to replace in a picture's folder to get its labels'
    note: str

    def pictures(self, data: Path) -> list[Path]:
        paths = sorted(path for part in self.patterns for path in (data / self.name).glob(part))
        if not paths:
            raise SystemExit(f"{data / self.name} has no pictures; see --help for how to get them")
        return paths

    def boxes(self, data: Path, picture: Path) -> Iterator[Box]:
        """From YOLO's shares of the picture."""
        inside = str(picture.relative_to(data).with_suffix(".txt"))
        width, height = Image.open(picture).size
        for line in (data / inside.replace(*self.labels_for_pictures)).read_text().splitlines():
            _, x, y, w, h = map(float, line.split())
            yield [(x - w / 2) * width, (y - h / 2) * height, w * width, h * height]


PAD_SETS = (
    RealSet(
        "pads-paper",
        ["images/*.jpg"],
        ("images", "labels"),
        "one printed pad, indoors; boxes hold the pad, without the paper's margin",
    ),
    RealSet(
        "pads-web",
        ["helipad[1-9].jpg", "helipad1[0-7].jpg"],  # the later sheets are of drawings
        ("", ""),
        "sheets of small photos of helipads, some repeated; boxes hold the ring around the H",
    ),
)
PEOPLE_SETS = (
    RealSet(
        "people-manipal",
        ["Test Samples/*.png"],
        ("Samples", "Labels"),
        "from 10 to 50 m; loose boxes",
    ),
    RealSet(
        "people-visdrone",
        ["images/val/*.jpg", "images/test/*.jpg"],
        ("images", "labels"),
        "streets; this copy lacks the regions that VisDrone ignores",
    ),
)


@dataclass(frozen=True)
class Alight:
    program: Path
    threads: int

    def run(self, *arguments: object) -> str:
        words = [self.program, *arguments, "--json", "--threads", self.threads]
        done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr.strip())
        return done.stdout

    def detect(self, pictures: Sequence[Path], options: Sequence[object]) -> list[Json]:
        lines = self.run("detect", *pictures, *options).splitlines()
        if len(lines) != len(pictures):
            raise SystemExit(f"detect gave {len(lines)} results for {len(pictures)} pictures")
        return [json.loads(line) for line in lines]

    def score(self, truth: Json, frames: list[Json]) -> Json:
        with tempfile.TemporaryDirectory() as name:
            labels, found = Path(name) / "truth.json", Path(name) / "found.jsonl"
            labels.write_text(json.dumps(truth))
            found.write_text("".join(json.dumps(frame) + "\n" for frame in frames))
            arguments = ("--truth", labels, "--predictions", found, "--min-score", 0)
            scores: Json = json.loads(self.run("eval", *arguments))
        return scores


def truth_of(real: RealSet, data: Path, class_name: str, smallest_px: float) -> Json:
    """As COCO. Smaller boxes are difficult ones: neither hit nor missed."""
    images: list[Json] = []
    boxes: list[Json] = []
    for number, picture in enumerate(real.pictures(data), 1):
        width, height = Image.open(picture).size
        images.append({"id": number, "file_name": picture.name, "width": width, "height": height})
        for box in real.boxes(data, picture):
            ids = {"id": len(boxes) + 1, "image_id": number, "category_id": 1}
            is_small = round(max(box[2:]), 1) < smallest_px
            boxes.append({**ids, "bbox": box, "difficult": int(is_small)})
    return {"images": images, "annotations": boxes, "categories": [{"id": 1, "name": class_name}]}


def holds_centre(box: Box, other: Box) -> bool:
    return all(
        0 <= other[axis] + other[axis + 2] / 2 - box[axis] <= box[axis + 2] for axis in (0, 1)
    )


def share_located(truth: Json, frames: list[Json]) -> float:
    """It tells a thing that was missed from one whose box was drawn by another rule."""
    names = {image["id"]: image["file_name"] for image in truth["images"]}
    kind = truth["categories"][0]["name"]
    boxes = {
        Path(frame["source"]).name: [it["box"] for it in frame["objects"] if it["class"] == kind]
        for frame in frames
    }
    hits = [
        any(
            holds_centre(true["bbox"], box) and holds_centre(box, true["bbox"])
            for box in boxes[names[true["image_id"]]]
        )
        for true in truth["annotations"]
        if not true["difficult"]
    ]
    return sum(hits) / len(hits)


def our_runs(model: str) -> dict[str, list[object]]:
    return {
        "the model": ["--model", model],
        f"the model, --tile {OUR_TILE_PX}": ["--model", model, "--tile", OUR_TILE_PX],
    }


def print_pads(alight: Alight, data: Path, model: str) -> None:
    print("Pads found at the default threshold: at IoU 0.5; with each centre in the other's box")
    for real in PAD_SETS:
        truth = truth_of(real, data, "pad", 0)
        print(f"  {real.name}: {len(truth['annotations'])} pads ({real.note})")
        for title, options in our_runs(model).items():
            frames = alight.detect(real.pictures(data), options)
            found = alight.score(truth, frames)["recall"]
            print(f"    {title:28}{found:8.1%}{share_located(truth, frames):8.1%}")


def peer_frames(alight: Alight, real: RealSet, data: Path) -> list[Json]:
    """Kept beside the set, as they take long and never change."""
    kept = data / f"{real.name}-yolox-nano-{PEER_TILE_PX}.json"
    if not kept.exists():
        options = ("--model", PEER, "--layout", "yolox", "--tile", PEER_TILE_PX, *EVERY_SCORE)
        kept.write_text(json.dumps(alight.detect(real.pictures(data), options)))
    frames: list[Json] = json.loads(kept.read_text())
    return frames


def print_people(alight: Alight, data: Path, model: str) -> None:
    print(f"People of {SMALLEST_PERSON_PX} px or more: recall at {PRECISION:.0%} precision; AP50")
    for real in PEOPLE_SETS:
        truth = truth_of(real, data, "person", SMALLEST_PERSON_PX)
        count = sum(not box["difficult"] for box in truth["annotations"])
        print(f"  {real.name}: {count} people in {len(truth['images'])} pictures ({real.note})")
        runs = {
            title: alight.detect(real.pictures(data), [*options, *EVERY_SCORE])
            for title, options in our_runs(model).items()
        }
        runs[f"YOLOX-nano, --tile {PEER_TILE_PX}"] = peer_frames(alight, real, data)
        for title, frames in runs.items():
            scores = alight.score(truth, frames)
            curve = enumerate(scores["precision_at_recall"])
            recall = max((step / 100 for step, value in curve if value >= PRECISION), default=0)
            print(f"    {title:28}{recall:8.2f}{scores['map50']:8.3f}")
        located = share_located(truth, alight.detect(real.pictures(data), ["--model", model]))
        print(f"    at its default threshold the model locates {located:.0%} of them")


def print_false_alarms(alight: Alight, _data: Path, model: str) -> None:
    print("Frames of real flights with a pad or a flag, at the default threshold")
    total, wrong = 0, 0
    for folder in sorted(SHARED.glob("flights/*/images")):
        frames = alight.detect(sorted(folder.iterdir()), ["--model", model])
        names = [
            Path(frame["source"]).name
            for frame in frames
            if any(found["class"] in ("pad", "flag") for found in frame["objects"])
        ]
        print(f"  {folder.parent.name:12}{len(names):3} of {len(frames):3}  {' '.join(names[:6])}")
        total, wrong = total + len(frames), wrong + len(names)
    print(f"  {'all':12}{wrong:3} of {total:3}  {wrong / total:.1%}")


def main() -> None:
    parts = {"pads": print_pads, "people": print_people, "flights": print_false_alarms}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="where model/fetch.sh put the test sets")
    parser.add_argument("--model", default="builtin", help="as for `alight detect`")
    parser.add_argument("--alight", type=Path, default=Path("alight"), help="the program")
    parser.add_argument("--only", choices=list(parts))
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if shutil.which(options.alight) is None:
        raise SystemExit(f"{options.alight} is no program; give the built one with --alight")
    if options.only != "pads" and not SHARED.is_dir():
        raise SystemExit(f"{SHARED} is missing; only `--only pads` runs without it")
    for name, print_part in parts.items():
        if options.only in (None, name):
            print_part(Alight(options.alight, options.threads), options.data, options.model)


if __name__ == "__main__":
    main()
