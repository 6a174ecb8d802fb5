"""A 640x480 video frame: the library on one thread and two, and the program on an H.264 file."""

import os
from pathlib import Path

import shuttle
import whole_frame
from programs import Programs, height_summary
from timing import median, print_row
from whole_frame import FRAMES, Flight, Timing


def _on_cores(cores: set[int], programs: Programs, flight: Flight) -> Timing:
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        return whole_frame.cost(programs, flight, threads=2)
    finally:
        os.sched_setaffinity(0, before)


def _print_timings(name: str, runs: list[Timing]) -> None:
    print_row(f"{name}, mean", median(run.mean for run in runs), runs[0].answers)
    print_row(
        "  99th percentile", median(run.p99 for run in runs), f"{runs[0].resident_mib:.0f} MiB"
    )


def run(programs: Programs, cores: set[int], rounds: int, scratch: Path) -> None:
    print("\nPer 640x480 frame, simulated, with the built-in model.")
    for flight in whole_frame.render(programs, scratch):
        arguments = shuttle.film(flight, FRAMES, 4).scan_arguments
        alone, beside, program_runs = [], [], []
        for _ in range(rounds):
            alone.append(whole_frame.cost(programs, flight))
            beside.append(_on_cores(cores, programs, flight))
            program_runs.append(programs.scan(arguments, FRAMES))
        print(f"{flight.name}: {flight.description}, {FRAMES} frames")
        _print_timings("libalight", alone)
        _print_timings("two threads", beside)
        accuracy = height_summary(zip(program_runs[0][1], flight.true_heights_m(), strict=True))
        print_row("alight scan, H.264", median(cost for cost, _ in program_runs) / FRAMES, accuracy)
