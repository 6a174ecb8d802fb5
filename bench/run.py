"""Measures Alight beside its peers. Start it with `make bench`."""

import argparse
import os
import re
import tempfile
from pathlib import Path

import baselines
import detection
import landing
import memory
import photos
import scoring
import training
import video
from programs import Programs

import model

PARTS = ("photos", "video", "model", "landing", "detect", "eval", "baselines", "memory", "train")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="+",
        choices=PARTS,
    )
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--yolo", type=Path, required=True)
    parser.add_argument("--rounds", type=int, required=True)
    options = parser.parse_args()

    cores = os.sched_getaffinity(0)
    core = max(cores)
    os.sched_setaffinity(0, {core})  # children inherit it
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"Core {core} of {cpu[1] if cpu else os.uname().machine}, "
        f"load {os.getloadavg()[0]:.1f}. Medians of {options.rounds} rounds, taken in turn."
    )
    programs = Programs(options.build)
    with tempfile.TemporaryDirectory() as scratch:
        if "photos" in options.parts:
            photos.run(programs, options.rounds, Path(scratch))
        if "video" in options.parts:
            video.run(programs, cores, options.rounds, Path(scratch))
        if "model" in options.parts:
            model.run(programs, options.yolo, options.rounds, Path(scratch))
        if "landing" in options.parts:
            landing.run(programs, options.rounds, Path(scratch))
        if "detect" in options.parts:
            detection.run(programs, options.rounds, Path(scratch))
        if "eval" in options.parts:
            scoring.run(programs, options.rounds, Path(scratch))
        if "baselines" in options.parts:
            baselines.run(programs, options.rounds, Path(scratch))
    if "memory" in options.parts:
        memory.run(programs)
    if "train" in options.parts:
        os.sched_setaffinity(0, cores)
        with tempfile.TemporaryDirectory() as scratch:
            training.run(programs, options.rounds, Path(scratch))


if __name__ == "__main__":
    main()
