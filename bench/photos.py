"""A photo, from file to result: `alight scan` against the OpenCV two-view script."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import photo_sets
import two_view
from photo_sets import PhotoSet
from programs import Programs, height_summary
from timing import Cost, against_goal, median, print_row, time_call

GOAL = 0.5
REAL_FLIGHTS = Path(__file__).resolve().parents[2] / "shared/data/flights"


def _accuracy(photos: PhotoSet, heights_m: list[float]) -> str:
    if not photos.true_heights_m:
        return "no reference"
    by_name = {path.name: height for path, height in zip(photos.paths, heights_m, strict=True)}
    return height_summary((by_name[name], true) for name, true in photos.true_heights_m.items())


def _run_peer(photos: PhotoSet, matcher: str) -> tuple[Cost, list[float]]:
    return time_call(
        lambda: two_view.heights_m(photos.paths, photos.positions_m, photos.lens, matcher)
    )


def compare(
    programs: Programs, photos: PhotoSet, rounds: int, matchers: Iterable[str] = two_view.MATCHERS
) -> None:
    count = len(photos.paths)
    peer_rounds, our_runs, default_runs = [], [], []
    for _ in range(rounds):
        peer_rounds.append({name: _run_peer(photos, name) for name in matchers})
        our_runs.append(programs.scan([*photos.scan_arguments, "--model", "none"], count))
        default_runs.append(programs.scan(photos.scan_arguments, count))
    whole = median(cost for cost, _ in our_runs) / count
    started = whole - programs.start_cost() / count
    print(f"{photos.name}: {count} photos, {photos.lens.width_px} px wide")
    peers = {}
    for name, (_, heights_m) in peer_rounds[0].items():
        peers[name] = median(runs[name][0] for runs in peer_rounds) / count
        print_row(f"OpenCV, {name}", peers[name], _accuracy(photos, heights_m))
    print_row("alight scan --model none", whole, _accuracy(photos, our_runs[0][1]))
    print_row("  less its start", started)
    by_default = median(cost for cost, _ in default_runs) / count
    print_row("alight scan", by_default, "with the search for people, which the peer lacks")
    for name, peer in peers.items():
        less_start = f"less its start {started.cpu_ms / peer.cpu_ms:.2f}"
        print(f"  against {name}: {against_goal(whole, peer, GOAL)}; {less_start}")


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    cv2.setNumThreads(1)
    print(f"\nPer photo. OpenCV {cv2.__version__}; its start and its EXIF reading are not counted.")
    if REAL_FLIGHTS.is_dir():
        for folder in sorted(REAL_FLIGHTS.iterdir()):
            compare(programs, photo_sets.real(folder), rounds)
    else:
        print(f"real flights skipped: {REAL_FLIGHTS} is absent")
    for width_px in (1024, 4000):
        compare(programs, photo_sets.rendered(programs, width_px, scratch / f"{width_px}"), rounds)
