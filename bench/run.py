"""Measures Alight beside its peers. Start it with `make bench`."""

import argparse
import os
import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import baselines
import conversion
import detection
import growth
import labelling
import landing
import large
import memory
import photos
import scoring
import training
import video
from programs import Programs

import model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+")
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
    programs, rounds = Programs(options.build), options.rounds

    def train(scratch: Path) -> None:
        os.sched_setaffinity(0, cores)
        training.run(programs, rounds, scratch)

    parts: dict[str, Callable[[Path], None]] = {
        "photos": partial(photos.run, programs, rounds),
        "video": partial(video.run, programs, cores, rounds),
        "model": partial(model.run, programs, options.yolo, rounds),
        "landing": partial(landing.run, programs, rounds),
        "large": partial(large.run, programs, options.yolo),
        "detect": partial(detection.run, programs, rounds),
        "eval": partial(scoring.run, programs, rounds),
        "baselines": partial(baselines.run, programs, rounds),
        "convert": partial(conversion.run, programs, rounds),
        "label": partial(labelling.run, programs, rounds),
        "growth": partial(growth.run, programs),
        "memory": lambda _: memory.run(programs),
        "train": train,
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part is called {min(unknown)}; there are {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, run in parts.items():
            if name in options.parts:
                run(Path(scratch))


if __name__ == "__main__":
    main()
