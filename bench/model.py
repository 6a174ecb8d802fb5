"""The whole `scan` frame and `detect`, against other networks' forward passes alone."""

import statistics
from collections.abc import Sequence
from pathlib import Path

import cv2
import export_yolo
import whole_frame
from peers import Peer, compare, own_export, show
from programs import Programs, read_rows
from runtimes import VERSIONS, Shape, every_form
from timing import Cost, mean_and_p99, median, output_of

YOLO_GOAL, PAPERS_GOAL, SSD_GOAL = 2, 70, 4  # times faster
RESIDENT_GOAL_MB = 150
PAPERS: dict[str, Shape] = {
    "yolov7": (1, 3, 640, 640),
    "efficientnet": (4, 3, 64, 64),  # four surfaces
    "resnet50": (1, 3, 512, 512),
}
SMALL_FRAMES = 100


def _compare_both(name: str, ours: tuple[Cost, Cost], peers: Sequence[Peer], goal: int) -> None:
    for int8, kind in (False, "in floating point"), (True, "in any precision"):
        compare(f"{name} {kind}", ours, [peer.fastest(int8) for peer in peers], goal)


def _small_frames(flight: whole_frame.Flight, scratch: Path) -> list[Path]:
    paths = []
    for frame in sorted((flight.folder / "images").iterdir())[:SMALL_FRAMES]:
        paths.append(scratch / f"small-{frame.stem}.png")
        small = cv2.resize(cv2.imread(str(frame)), (320, 240), interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(paths[-1]), small)
    return paths


def run(programs: Programs, yolo_int8: Path, rounds: int, scratch: Path) -> None:
    flights = whole_frame.render(programs, scratch)
    detect = [
        programs.build / "bench/bench_detect",
        "builtin",
        "nan",
        *_small_frames(flights[0], scratch),
    ]
    yolo_float = scratch / "yolo26n.onnx"
    export_yolo.export_float(yolo_float)
    yolo = Peer("YOLO26n, 640x480", every_form(yolo_float, yolo_int8, export_yolo.INPUT_SHAPE), 20)
    ssd = own_export(programs, "ssd7", (1, 3, 240, 320), 20, scratch)
    papers = [own_export(programs, name, shape, 2, scratch) for name, shape in PAPERS.items()]

    scans: dict[str, list[whole_frame.Timing]] = {flight.name: [] for flight in flights}
    detections = []
    for _ in range(rounds):
        for peer in yolo, ssd, *papers:
            peer.take_round()
        for flight in flights:
            scans[flight.name].append(whole_frame.cost(programs, flight))
        detections += read_rows(output_of(detect))[1:]

    print(f"\nForward passes alone, with untrained weights. {VERSIONS}.")
    for peer in yolo, *papers, ssd:
        peer.show()
    print(
        "\nThe whole scan frame at 640x480, from decoded pixels to the result, on simulated flights"
    )
    for flight in flights:
        timings = scans[flight.name]
        ours = median(each.mean for each in timings), median(each.p99 for each in timings)
        show(flight.name, ours, f"{flight.description}; {timings[0].answers}")
        compare("YOLO26n in any precision", ours, [yolo.fastest()], YOLO_GOAL)
        _compare_both("YOLOv7 + EfficientNet + ResNet50", ours, papers, PAPERS_GOAL)
    resident_mb = (
        max(each.resident_mib for timings in scans.values() for each in timings) * 2**20 / 1e6
    )
    verdict = "met" if resident_mb < RESIDENT_GOAL_MB else "MISSED"
    print(f"  resident: {resident_mb:.0f} MB at most, goal {RESIDENT_GOAL_MB}: {verdict}")

    print("\ndetect at 320x240, from decoded pixels to its line of JSON")
    ours = mean_and_p99([Cost(row["whole_cpu_ms"], row["whole_wall_ms"]) for row in detections])
    objects = statistics.mean(row["objects"] for row in detections)
    show("the built-in model", ours, f"{objects:.0f} objects a frame")
    _compare_both("SSD7", ours, [ssd], SSD_GOAL)
