"""Flights of any length, made by flying a short rendered one back and forth."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from photo_sets import PhotoSet, calibrated_lens
from programs import Programs, write_rows
from timing import output_of
from whole_frame import Flight

FRAMES_PER_S = 30
PLACE = "north_m", "east_m", "down_m"


@dataclass(frozen=True)
class Film:
    path: Path
    scan_arguments: list[object]
    true_heights_m: list[float]


def render(programs: Programs, folder: Path, options: str) -> Flight:
    synth = "synth flight --json --world village --pitch 90 --quality draft --clean --latency 0"
    output_of([programs.build / "bin/alight", *synth.split(), *options.split(), "--out", folder])
    return Flight(folder.name, options, folder)


def _link(flight: Flight, count: int, folder: Path) -> tuple[list[dict[str, object]], list[float]]:
    """The telemetry, without times, and the true heights."""
    rows = list(csv.DictReader((flight.folder / "telemetry.csv").read_text().splitlines()))
    last = len(rows) - 1
    order = [last - abs(last - frame % (2 * last)) for frame in range(count)]
    folder.mkdir()
    linked: list[dict[str, object]] = []
    for frame, index in enumerate(order):
        name = f"{frame:06}.jpg"
        (folder / name).hardlink_to(flight.folder / "images" / Path(rows[index]["image"]).name)
        linked.append({**rows[index], "image": name})
        del linked[-1]["time_s"]
    heights_m = flight.true_heights_m()
    return linked, [heights_m[index] for index in order]


def photos(flight: Flight, count: int) -> PhotoSet:
    folder, camera = flight.folder / f"photos-{count}", flight.folder / "camera.yaml"
    rows, heights_m = _link(flight, count, folder)
    write_rows(folder.with_suffix(".csv"), rows)
    paths = sorted(folder.iterdir())
    return PhotoSet(
        name="simulated",
        paths=paths,
        scan_arguments=[folder, "--camera", camera, "--telemetry", folder.with_suffix(".csv")],
        lens=calibrated_lens(camera),
        positions_m=[np.array([row[axis] for axis in PLACE], float) for row in rows],
        true_heights_m={path.name: height for path, height in zip(paths, heights_m, strict=True)},
    )


def film(flight: Flight, count: int, megabits_per_s: int) -> Film:
    folder = flight.folder / f"film-{count}"
    path, telemetry = folder.with_suffix(".mp4"), folder.with_suffix(".csv")
    rows, heights_m = _link(flight, count, folder)
    for frame, row in enumerate(rows):
        del row["image"]
        row["time_s"] = frame / FRAMES_PER_S
    write_rows(telemetry, rows)
    source = ["-r", FRAMES_PER_S, "-i", folder / "%06d.jpg", "-pix_fmt", "yuv420p"]
    output_of(
        [
            "ffmpeg",
            "-v",
            "error",
            *source,
            "-c:v",
            "libopenh264",
            "-b:v",
            f"{megabits_per_s}M",
            path,
        ]
    )
    arguments = [path, "--camera", flight.folder / "camera.yaml", "--telemetry", telemetry]
    return Film(path, [*arguments], heights_m)
