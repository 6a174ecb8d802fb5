"""Every command on a job and on ten times that job: its CPU time, and its peak memory."""

import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import conversion
import labelling
import scoring
import shuttle
from programs import Programs
from timing import Cost, time_command

MOST_GROWTH = 11  # ten times, and the noise of a timing

Job = Callable[[int], list[object]]


def _usage(programs: Programs, arguments: list[object], scratch: Path) -> tuple[Cost, float]:
    """GNU time gives the peak: a child of this process would count this process's memory too."""
    peak = scratch / "peak"
    program = [programs.build / "bin/alight", *arguments, "--json", "--threads", 1]
    cost, _ = time_command(["time", "-f", "%M", "-o", peak, *program])
    shutil.rmtree(scratch / "out", ignore_errors=True)
    return cost, int(peak.read_text()) / 1024


def _jobs(programs: Programs, scratch: Path) -> dict[str, tuple[int, Job]]:
    out = ["--out", scratch / "out"]
    options = "--size 640x480 --height 30 --speed 6 --seed 9614"
    survey = shuttle.render(programs, scratch / "survey", f"{options} --count 20 --fps 0.5")
    flight = shuttle.render(programs, scratch / "flight", f"{options} --count 60")
    film = cache(partial(shuttle.film, flight, megabits_per_s=4))

    def label(count: int) -> list[object]:
        side_cells = labelling.TILE_CELLS * round((count / 20) ** 0.5 * 8)
        photos = labelling.write_photos(programs, scratch / f"tagged-{count}", count, side_cells)
        return [
            *labelling.arguments(photos, labelling.write_dem(scratch / "dem.tif", side_cells)),
            *out,
        ]

    def evaluate(count: int) -> list[object]:
        truth, found = scoring.write_files(scratch, count // scoring.PER_PICTURE)
        return ["eval", "--truth", truth, "--predictions", found]

    def convert(rows: int) -> list[object]:
        table = conversion.write_table(scratch / "boxes.csv", rows)
        return ["convert", table, "--to", "coco", "--labels-only", *out]

    def words(text: str) -> Job:
        return lambda count: [*text.format(count).split(), *out]

    training = f"train --arch alight --data {flight.folder} --size 128x128 --batch 8 --epochs 1"
    sweep = "sweep --model builtin --character hiker --pose prone --sun 35 --height 10 --radius 10"
    return {
        "scan, photos": (100, lambda n: ["scan", *shuttle.photos(survey, n).scan_arguments]),
        "scan, video frames": (300, lambda n: ["scan", *film(n).scan_arguments]),
        "detect, video frames": (300, lambda n: ["detect", film(n).path]),
        "synth, frames": (20, words("synth roofs --size 320x240 --seed 9615 --count {}")),
        "label, photos": (20, label),
        "convert, boxes": (300_000, convert),
        "eval, detections": (100_000, evaluate),
        "sweep, frames": (35, words(sweep + " --empty 0 --bearing 1:{}:1")),
        "train, steps": (50, words(training + " --split-by random --epoch-steps {}")),
        "fly, trials of 5 s": (
            2,
            lambda n: ["fly", "--seed", 9616, "--max-flight", 5, "--trials", n],
        ),
    }


def run(programs: Programs, scratch: Path) -> None:
    print("\nA job, and ten times that job: whole process, one thread, once.")
    for name, (size, job) in _jobs(programs, scratch).items():
        (small, small_mib), (large, large_mib) = (
            _usage(programs, job(count), scratch) for count in (size, 10 * size)
        )
        growth = large.cpu_ms / small.cpu_ms, large_mib / small_mib
        print(
            f"  {name:<22}{size:>8,}: {small.cpu_ms / 1e3:6.2f} s, {small_mib:4.0f} MiB; then "
            f"{growth[0]:4.1f} times the time and {growth[1]:3.1f} the memory: "
            + ("met" if max(growth) <= MOST_GROWTH else "MISSED"),
            flush=True,
        )
