"""`alight eval` beside other COCO scorers. Each is a whole process that reads the same files."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from programs import Programs
from timing import Cost, against_goal, median, print_row, time_command

FAST_PEERS = ["hotcoco", "faster-coco-eval"]
PER_PICTURE = 100
CLASS_COUNT = 80

Files = tuple[Path, Path]


def make_picture(dice: np.random.Generator) -> tuple[list[list[float]], list[list[float]]]:
    """Rows of class and box, and of class, box and score. As in COCO's validation set, a picture
    has about seven objects of a few classes, some classes far commoner than others."""
    classes = (CLASS_COUNT * dice.random(8) ** 2.5).astype(int) + 1

    def boxes(count: int) -> np.ndarray:
        sides = np.exp(dice.uniform(np.log(8), np.log(300), (count, 1)))
        sides = sides * dice.uniform(0.6, 1.5, (count, 2))
        return np.hstack([dice.random((count, 2)) * ([640, 480] - sides), sides])

    count = 1 + dice.poisson(6.3)
    true_boxes, true_classes = boxes(count), dice.choice(classes[:3], count)
    twins = dice.integers(count, size=PER_PICTURE)
    is_near = dice.random(PER_PICTURE) < 0.3
    doubt = dice.uniform(0.02, 0.3, PER_PICTURE)
    shifts = dice.normal(size=(PER_PICTURE, 4)) * doubt[:, None] * np.tile(true_boxes[twins, 2:], 2)
    found = np.where(is_near[:, None], np.abs(true_boxes[twins] + shifts), boxes(PER_PICTURE))
    found_classes = np.where(is_near, true_classes[twins], dice.choice(classes, PER_PICTURE))
    scores = dice.random(PER_PICTURE) ** 2 * np.where(is_near, 1 - 3 * doubt, 0.3)
    rows = np.column_stack([found_classes, found, scores])[np.argsort(-scores)]
    return (
        np.column_stack([true_classes, true_boxes.round(2)]).tolist(),
        rows.astype(np.float32).tolist(),
    )


def write_files(folder: Path, picture_count: int) -> Files:
    """Detections have the 17 digits that a float32 tensor's tolist() gives them."""
    dice = np.random.default_rng(1)
    truth_path, found_path = folder / "truth.json", folder / "found.json"
    labels: list[dict[str, object]] = []
    with found_path.open("w") as file:
        for image in range(1, picture_count + 1):
            truths, found = make_picture(dice)
            for kind, *box in truths:
                label = {"id": len(labels) + 1, "image_id": image, "category_id": int(kind)}
                crowd = int(dice.random() < 0.01)
                labels.append({**label, "bbox": box, "area": box[2] * box[3] / 2, "iscrowd": crowd})
            results = [
                {"image_id": image, "category_id": int(kind), "bbox": box, "score": score}
                for kind, *box, score in found
            ]
            file.write((", " if image > 1 else "[") + json.dumps(results)[1:-1])
        file.write("]")
    truth = {
        "info": {},
        "images": [
            {"id": i, "file_name": f"{i:012}.jpg", "width": 640, "height": 480}
            for i in range(1, picture_count + 1)
        ],
        "annotations": labels,
        "categories": [{"id": i, "name": f"class {i}"} for i in range(1, CLASS_COUNT + 1)],
    }
    truth_path.write_text(json.dumps(truth))
    return truth_path, found_path


def measure(programs: Programs, names: Sequence[str], files: Files, rounds: int) -> dict[str, Cost]:
    """Alight comes first among the names. Every peer must give its figures."""
    ours = [programs.build / "bin/alight", "eval", "--json", "--truth", files[0], "--predictions"]
    peer = [sys.executable, Path(__file__).with_name("scoring_peer.py")]
    costs: dict[str, list[Cost]] = {name: [] for name in names}
    figures = {}
    for turn in range(rounds):
        for name in names:
            if name == "pycocotools" and turn > 0:
                continue
            command = [*ours, files[1]] if name == "alight" else [*peer, name, *files]
            cost, text = time_command(command)
            costs[name].append(cost)
            figures[name] = np.array(json.loads(text.splitlines()[-1])["coco"])
    for name in names:
        apart = np.abs(figures[name] - figures["alight"]).max()
        if not apart <= 1e-6:
            raise SystemExit(f"{name}'s figures differ from Alight's by {apart:.1e}")
        note = f"mAP {figures[name][0]:.4f}" if name == "alight" else f"agrees to {apart:.0e}"
        print_row(name, median(costs[name]), note)
    return {name: median(costs[name]) for name in names}


def fastest_peer(costs: dict[str, Cost]) -> Cost:
    return min((costs[name] for name in FAST_PEERS), key=lambda cost: cost.cpu_ms)


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    everyone = ["alight", *FAST_PEERS, "pycocotools"]
    print("\neval of 1,000 simulated detections, whole process (pycocotools runs once)")
    costs = measure(programs, everyone, write_files(scratch, 10), rounds)
    print(f"  against the fastest peer: {against_goal(costs['alight'], fastest_peer(costs), 0.5)}")

    print("eval of 500,000")
    costs = measure(programs, everyone, write_files(scratch, 5000), rounds)
    print(f"  against the fastest peer: {against_goal(costs['alight'], fastest_peer(costs), 0.5)}")
    print(f"  against pycocotools: {against_goal(costs['alight'], costs['pycocotools'], 0.05)}")

    print("eval of 5,000,000")
    files = write_files(scratch, 50000)
    large = measure(programs, ["alight"], files, rounds)["alight"]
    print(f"  a tenth of it against 500,000: {against_goal(large / 10, costs['alight'], 1.2)}")
    for path in files:
        path.unlink()
