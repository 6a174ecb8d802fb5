"""Template and feature matching: `alight detect` against OpenCV, on the corridor's test sets."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import opencv_baselines
from opencv_baselines import Box, Finder
from programs import Programs
from timing import Cost, against_goal, median, output_of, print_row, time_call, time_command

GOAL = 0.5
FAIR_POINTS = 3
SEED = 1
PEERS = {"template": opencv_baselines.by_template, "features": opencv_baselines.by_features}

# Training frames that show each target squarely, at about the size of the test's plain view.
TEMPLATE_FRAMES = {"flag": 1631, "pad": 1035}
TRAINING_FRAMES = 1800
EMPTY_FRAMES = 500  # of those, without the target


@dataclass(frozen=True)
class Frame:
    path: Path
    change: str
    truth: Box | None


def read_frames(folder: Path, target: str) -> list[Frame]:
    labels = json.loads((folder / "annotations.json").read_text())
    wanted = next(kind["id"] for kind in labels["categories"] if kind["name"] == target)
    boxes = {a["image_id"]: a["bbox"] for a in labels["annotations"] if a["category_id"] == wanted}
    return [
        Frame(folder / "images" / image["file_name"], image.get("change"), boxes.get(image["id"]))
        for image in labels["images"]
    ]


def cut_template(frame: Frame, path: Path) -> None:
    if frame.truth is None:
        raise SystemExit(f"{frame.path} does not show its target")
    x, y, width, height = (round(value) for value in frame.truth)
    whole = opencv_baselines.read_grey(frame.path)
    cv2.imwrite(str(path), whole[y : y + height, x : x + width])


def _overlaps(a: Box, b: Box) -> bool:
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    shared = max(width, 0) * max(height, 0)
    return shared >= 0.5 * (a[2] * a[3] + b[2] * b[3] - shared)


def accuracy(frames: list[Frame], boxes: list[Box | None]) -> tuple[float, str]:
    """The percentage of frames whose best box has an IoU of 0.5 with the truth, and its parts."""
    hits = Counter(
        frame.change
        for frame, box in zip(frames, boxes, strict=True)
        if box and frame.truth and _overlaps(box, frame.truth)
    )
    totals = Counter(frame.change for frame in frames)
    found = 100 * hits.total() / len(frames)
    wrong = 100 * (sum(box is not None for box in boxes) - hits.total()) / len(frames)
    parts = ", ".join(f"{change} {100 * hits[change] / n:.1f}" for change, n in totals.items())
    return found, f"found {found:.1f} % ({parts}), wrong box {wrong:.1f} %"


def run_peer(find: Finder, frames: list[Frame]) -> tuple[Cost, list[Box | None]]:
    return time_call(lambda: [find(opencv_baselines.read_grey(frame.path)) for frame in frames])


def _run_ours(
    programs: Programs, model: str, template: Path, frames: list[Frame]
) -> tuple[Cost, list[Box | None]]:
    options = ["--model", model, "--template", template, "--threads", 1, "--json"]
    cost, text = time_command(
        [programs.build / "bin/alight", "detect", *(frame.path for frame in frames), *options]
    )
    found = [json.loads(line)["objects"] for line in text.splitlines()]
    return cost, [objects[0]["box"] if objects else None for objects in found]


def compare(
    programs: Programs, model: str, template: Path, frames: list[Frame], rounds: int
) -> None:
    find = PEERS[model](opencv_baselines.read_grey(template))
    peer_runs, our_runs = [], []
    for _ in range(rounds):
        peer_runs.append(run_peer(find, frames))
        our_runs.append(_run_ours(programs, model, template, frames))
    peer, ours = (median(cost for cost, _ in runs) / len(frames) for runs in (peer_runs, our_runs))
    peer_found, peer_note = accuracy(frames, peer_runs[0][1])
    our_found, our_note = accuracy(frames, our_runs[0][1])
    print(f"{template.stem}, {model}: {len(frames)} simulated frames")
    print_row("OpenCV", peer, peer_note)
    print_row("alight detect", ours, our_note)
    lead = our_found - peer_found
    verdict = "met" if abs(lead) <= FAIR_POINTS else "MISSED"
    print(f"  {lead:+.1f} points, goal within {FAIR_POINTS}: {verdict}")
    print(f"  {against_goal(ours, peer, GOAL)}")


def false_alarms(programs: Programs, model: str, template: Path, empty: list[Frame]) -> None:
    find = PEERS[model](opencv_baselines.read_grey(template))
    peer, ours = (
        100 * sum(box is not None for box in boxes) / len(empty)
        for _, boxes in (run_peer(find, empty), _run_ours(programs, model, template, empty))
    )
    print(f"  a box in {len(empty)} frames without it: OpenCV {peer:.1f} %, alight {ours:.1f} %")


def _render(programs: Programs, preset: str, count: int, scratch: Path) -> Path:
    options = ["--preset", preset, "--seed", SEED, "--count", count, "--out", scratch / preset]
    output_of([programs.build / "bin/alight", "synth", "pads", *options])
    return scratch / preset


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    cv2.setNumThreads(1)
    print(f"\nPer frame, from file to box. OpenCV {cv2.__version__}; only Alight's start counts.")
    training = _render(programs, "corridor", TRAINING_FRAMES, scratch)
    for target, index in TEMPLATE_FRAMES.items():
        template = scratch / f"{target}.png"
        known = read_frames(training, target)
        cut_template(known[index], template)
        empty = [frame for frame in known if not frame.truth][:EMPTY_FRAMES]
        frames = read_frames(_render(programs, f"{target}-test", 999, scratch), target)
        for model in PEERS:
            compare(programs, model, template, frames, rounds)
            false_alarms(programs, model, template, empty)
