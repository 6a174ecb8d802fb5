"""A 640x480 video frame: Alight against YOLO26n."""

import statistics
from pathlib import Path

import yolo
from programs import RENDERED_FOV_DEG, Programs, Row, height_summary, write_rows
from timing import Cost, against_goal, median, output_of, print_row

GOAL = 0.25
FRAMES = 300
FLIGHTS = {"slow": "2 m/s at 30 m", "fast": "15 m/s at 30 m", "descent": "2 m/s down from 35 m"}


def _mean_and_p99(rows: list[Row]) -> tuple[Cost, Cost]:
    columns = [[row[key] for row in rows] for key in ("cpu_ms", "wall_ms")]
    return (
        Cost(*(statistics.mean(column) for column in columns)),
        Cost(*(statistics.quantiles(column, n=100)[98] for column in columns)),
    )


def _answers(rows: list[Row]) -> str:
    heights = height_summary((row["height_m"], row["true_height_m"]) for row in rows)
    return f"{heights}, sites in {sum(row['has_site'] for row in rows):.0f}"


def _film(programs: Programs, flight: str, folder: Path) -> tuple[list[object], list[float]]:
    """The arguments that scan an H.264 file of the flight, and its true heights."""
    raw, rows, true_heights_m = programs.render(flight, FRAMES, 640, folder)
    film, telemetry = folder / "flight.mp4", folder / "telemetry.csv"
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "640x480", "-r", 30, "-i", raw]
    output_of(["ffmpeg", "-v", "error", *source, "-c:v", "libopenh264", "-b:v", "4M", film])
    raw.unlink()
    write_rows(telemetry, [{**row} for row in rows])
    return [film, "--fov", RENDERED_FOV_DEG, "--telemetry", telemetry], true_heights_m


def run(programs: Programs, model: Path, rounds: int, scratch: Path) -> None:
    detector = yolo.Detector(model)
    print(
        f"\nPer 640x480 frame, rendered. ONNX Runtime {yolo.VERSION}; inference alone is counted."
    )
    for flight, description in FLIGHTS.items():
        arguments, true_heights_m = _film(programs, flight, scratch / flight)
        peer_costs, library_runs, program_runs = [], [], []
        for _ in range(rounds):
            peer_costs.append(detector.cost())
            library_runs.append(programs.scan_in_library(flight, FRAMES))
            program_runs.append(programs.scan(arguments, FRAMES))
        peer = median(peer_costs)
        means, p99s = zip(*map(_mean_and_p99, library_runs), strict=True)
        mean, p99 = median(means), median(p99s)
        program = median(cost for cost, _ in program_runs) / FRAMES
        accuracy = height_summary(zip(program_runs[0][1], true_heights_m, strict=True))
        print(f"{flight}: {description}, {FRAMES} frames")
        print_row("YOLO26n, static int8", peer)
        answers = _answers(library_runs[0])
        print_row("libalight, mean", mean, f"{against_goal(mean, peer, GOAL)}; {answers}")
        print_row("libalight, 99th percentile", p99, f"ratio {p99.cpu_ms / peer.cpu_ms:.2f}")
        verdict = against_goal(program, peer, GOAL)
        print_row("alight scan, H.264 file", program, f"{verdict}; {accuracy}")
