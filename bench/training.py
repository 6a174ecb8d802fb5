"""`alight train` against a PyTorch script, on every core, with the same data and batch."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from programs import Programs
from timing import Cost, median, output_of, print_row, time_command

WARM_STEPS = 5


@dataclass(frozen=True)
class Case:
    arch: str
    synth: str
    batch: int
    steps: int  # Alight's; its time is a difference of two runs, so it takes more than the peers
    peer_steps: int


CASES = [
    Case("ssd7", "pads --preset corridor --count 128", 16, 60, 10),
    Case("efficientnet", "roofs --size 640x640 --count 48", 32, 150, 20),
]
PEERS = [("PyTorch, defaults", [], 2.0), ("PyTorch, bf16, channels last", ["--tuned"], 1.0)]


def our_step(alight: Path, case: Case, data: Path, threads: int) -> Cost:
    """What more steps add to a whole run, so that starting and exporting are left out."""
    out = data.with_name("run")
    costs = []
    for steps in [WARM_STEPS, WARM_STEPS + case.steps]:
        options = f"--arch {case.arch} --batch {case.batch} --epochs 1 --epoch-steps {steps}"
        options += f" --threads {threads} --split 90/10 --split-by random --calibration 0 --json"
        cost, text = time_command([alight, "train", *options.split(), "--data", data, "--out", out])
        if json.loads(text)["steps"] != steps:
            raise SystemExit(f"alight train did not take {steps} steps")
        shutil.rmtree(out)
        costs.append(cost)
    return (costs[1] - costs[0]) / case.steps


def peer_step(case: Case, data: Path, threads: int, flags: list[str]) -> Cost:
    script = Path(__file__).with_name("training_peer.py")
    counts = [case.batch, threads, WARM_STEPS, case.peer_steps]
    cpu_ms, wall_ms = output_of([sys.executable, script, case.arch, data, *counts, *flags]).split()
    return Cost(float(cpu_ms), float(wall_ms)) / case.peer_steps


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    alight, threads = programs.build / "bin/alight", len(os.sched_getaffinity(0))
    for case in CASES:
        data = scratch / case.arch
        output_of([alight, "synth", *case.synth.split(), "--seed", 5, "--out", data])
        taken = [
            [our_step(alight, case, data, threads)]
            + [peer_step(case, data, threads, flags) for _, flags, _ in PEERS]
            for _ in range(rounds)
        ]
        ours, *peers = [median(costs) / case.batch for costs in zip(*taken, strict=True)]
        print(f"Training {case.arch}, batch {case.batch}, {threads} threads, for each image:")
        print_row("alight train", ours, f"{1e3 / ours.wall_ms:.0f} images/s")
        for (name, _, goal), peer in zip(PEERS, peers, strict=True):
            ratio = peer.wall_ms / ours.wall_ms
            print_row(
                name,
                peer,
                f"{1e3 / peer.wall_ms:.0f} images/s; Alight is {ratio:.2f} times as fast "
                f"(CPU {peer.cpu_ms / ours.cpu_ms:.2f}), goal {goal}: "
                + ("met" if ratio >= goal else "MISSED"),
            )
