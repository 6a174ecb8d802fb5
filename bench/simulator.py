"""The simulator beside bare Embree and Blender Cycles, on two cores, and over a long run."""

import argparse
import contextlib
import math
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import blender_peer
import numpy as np
from programs import read_rows
from timing import Cost, against_goal, median, output_of, print_row, time_command

# Preset, frames and step. The orbit's frames span its heights, radii, bearings and suns.
SAMPLES = [("orbit", 40, 1081), ("varied", 96, 1)]
EXPORTED = [("orbit", 10_845), ("varied", 2)]
MOST_SAMPLES = 32
ALLOWED_GROWTH = 1.05


def cpu_only(milliseconds: float) -> Cost:
    return Cost(milliseconds, milliseconds)


def against_embree(build: Path, rounds: int) -> None:
    print("\nA 512x512 people frame with labels and JPEG, against bare Embree (CPU time only):")
    for preset, frames, step in SAMPLES:
        command = [build / "bench/bench_simulate", "time", preset, frames, step]
        runs = [read_rows(output_of(command)) for _ in range(rounds)]
        ours, bare, world = (
            statistics.median(statistics.mean(row[key] for row in rows) for rows in runs)
            for key in ("frame_ms", "bare_ms", "world_ms")
        )
        print(
            f"  {preset:<8}{ours:6.1f} ms, Embree {bare:5.1f} ms: ratio {ours / bare:.2f}, goal 4: "
            f"{'met' if ours <= 4 * bare else 'MISSED'}; "
            f"building worlds took {world * frames:.0f} ms for {frames} frames"
        )


def psnr_db(picture: np.ndarray, reference: np.ndarray) -> float:
    """Of both as a camera would show them: exposed for the reference, with a gamma of 2.2."""
    gain = 0.18 / reference.mean()
    shown = [np.clip(gain * light, 0, 1) ** (1 / 2.2) for light in (picture, reference)]
    return -10 * math.log10(np.mean((shown[0] - shown[1]) ** 2))


def noise_db(scene: blender_peer.Scene, samples: int) -> float:
    """Two independent pictures differ by 3 dB more than either does from the converged one."""
    return psnr_db(scene.render(samples, seed=1)[1], scene.render(samples, seed=2)[1]) + 3


def against_cycles(build: Path, preset: str, index: int, rounds: int, folder: Path) -> None:
    """Like quality: each renderer is compared with its own converged picture. Cycles gets the most
    samples that leave it no better than Alight, so the comparison leans its way."""
    program = build / "bench/bench_simulate"
    output_of([program, "export", preset, index, folder])
    scene = blender_peer.Scene(folder)
    normal, fine = (np.fromfile(folder / name, np.float32) for name in ("normal", "fine"))
    ours_db = psnr_db(normal, fine)
    samples, peer_db = 1, noise_db(scene, 1)
    while samples < MOST_SAMPLES and (doubled_db := noise_db(scene, 2 * samples)) <= ours_db:
        samples, peer_db = 2 * samples, doubled_db
    ours, peer = [], []
    for _ in range(rounds):
        ours.append(
            cpu_only(read_rows(output_of([program, "time", preset, 2, index]))[1]["frame_ms"])
        )
        peer.append(scene.render(samples)[0])
    print(f"\nFrame {index} of {preset}, against Cycles {blender_peer.VERSION}:")
    print_row("alight", median(ours), f"{ours_db:.1f} dB")
    print_row(f"Cycles, {samples} samples", median(peer), f"{peer_db:.1f} dB")
    print(f"  {against_goal(median(ours), median(peer), 0.1)}")


def synth(build: Path, folder: Path, *options: object) -> list[str]:
    command = [build / "bin/alight", "synth", "people", "--out", tempfile.mkdtemp(dir=folder)]
    return [str(word) for word in [*command, *options]]


def on_two_cores(build: Path, rounds: int, folder: Path) -> None:
    options = ("--preset", "near", "--count", 384, "--threads")
    runs = [
        [time_command(synth(build, folder, *options, threads))[0] for threads in (1, 2)]
        for _ in range(rounds)
    ]
    one, two = (median(costs) for costs in zip(*runs, strict=True))
    print("\nThe whole of `alight synth people --preset near`, for each of 384 frames:")
    print_row("one thread", one / 384)
    print_row("two threads", two / 384, f"{one.wall_ms / two.wall_ms:.2f} times as fast")


def peak_mib(command: list[str]) -> float:
    """The peak of the program alone: a child's own count starts from its parent's size."""
    peak_kib = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        while child.returncode is None:
            for line in Path(f"/proc/{child.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM"):
                    peak_kib = int(line.split()[1])
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(0.005)
    if child.returncode:
        raise SystemExit("alight synth failed")
    return peak_kib / 1024


def over_a_long_run(build: Path, folder: Path) -> None:
    options = ("--preset", "near", "--size", "96x96", "--threads", 1, "--count")
    short, long = (peak_mib(synth(build, folder, *options, count)) for count in (1000, 10_000))
    verdict = "met" if long <= ALLOWED_GROWTH * short else "MISSED"
    print(f"\nPeak memory: {short:.1f} MiB for 1000 frames, {long:.1f} for 10,000; flat: {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--rounds", type=int, required=True)
    options = parser.parse_args()
    print(f"\nThe simulator, at load {os.getloadavg()[0]:.1f}. Medians of {options.rounds} rounds.")
    with tempfile.TemporaryDirectory() as scratch:
        on_two_cores(options.build, options.rounds, Path(scratch))
        core = max(os.sched_getaffinity(0))
        for thread in Path("/proc/self/task").iterdir():  # Blender has started some
            os.sched_setaffinity(int(thread.name), {core})
        over_a_long_run(options.build, Path(scratch))
        against_embree(options.build, options.rounds)
        for preset, index in EXPORTED:
            against_cycles(options.build, preset, index, options.rounds, Path(scratch))


if __name__ == "__main__":
    main()
