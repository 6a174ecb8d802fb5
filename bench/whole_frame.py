"""The whole `scan` frame through the library, on simulated flights that nothing was tuned on."""

import json
import statistics
from dataclasses import dataclass
from pathlib import Path

from programs import Programs, height_summary, read_rows
from timing import Cost, mean_and_p99, output_of

FRAMES = 300
FIRST_SEED = 9600
PLANS = {
    "slow": ("2 m/s at 12 m over people and pads", "--over mixed --height 12 --speed 2"),
    "fast": ("15 m/s at 30 m over a village", "--world village --height 30 --speed 15"),
    "descent": ("down from 30 m into a suburb", "--world semi-urban --height 30 --path descent"),
}


@dataclass(frozen=True)
class Flight:
    name: str
    description: str
    folder: Path

    def true_heights_m(self) -> list[float]:
        labels = json.loads((self.folder / "annotations.json").read_text())
        return [image["clearance_m"] for image in labels["images"]]


@dataclass(frozen=True)
class Timing:
    mean: Cost
    p99: Cost
    resident_mib: float
    answers: str  # they show that the time bought something


def render(programs: Programs, scratch: Path) -> list[Flight]:
    """Flights that are already in `scratch` are kept."""
    flights = []
    for seed, (name, (description, options)) in enumerate(PLANS.items(), FIRST_SEED):
        folder = scratch / f"flight-{name}"
        if not (folder / "annotations.json").exists():
            synth = [programs.build / "bin/alight", "synth", "flight", "--json", "--out", folder]
            shared = f"--count {FRAMES} --seed {seed} --size 640x480 --pitch 90 --quality draft"
            output_of([*synth, *shared.split(), *options.split()])
        flights.append(Flight(name, description, folder))
    return flights


def cost(programs: Programs, flight: Flight, threads: int = 1) -> Timing:
    """Every frame counts, the first included."""
    rows = read_rows(
        output_of([programs.build / "bench/bench_flight", "replay", flight.folder, threads])
    )
    mean, p99 = mean_and_p99([Cost(row["cpu_ms"], row["wall_ms"]) for row in rows])
    heights = zip((row["height_m"] for row in rows), flight.true_heights_m(), strict=True)
    sites = sum(row["has_site"] for row in rows)
    objects = statistics.mean(row["objects"] for row in rows)
    return Timing(
        mean=mean,
        p99=p99,
        resident_mib=max(row["resident_kib"] for row in rows) / 1024,
        answers=f"{height_summary(heights)}, sites in {sites:.0f}, {objects:.0f} objects a frame",
    )
