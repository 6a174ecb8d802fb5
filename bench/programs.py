"""Runs `alight` and bench_flight, and reads what they say."""

import csv
import json
import math
import statistics
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from timing import Cost, median, output_of, time_command

RENDERED_FOV_DEG = 70

Row = dict[str, float]


def read_rows(text: str) -> list[Row]:
    return [{key: float(row[key]) for key in row} for row in csv.DictReader(text.splitlines())]


def write_rows(path: Path, rows: Sequence[dict[str, object]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def height_summary(pairs: Iterable[tuple[float, float]]) -> str:
    """Of (measured, true) heights. It shows that the time bought an answer."""
    listed = list(pairs)
    errors = [100 * abs(ours / true - 1) for ours, true in listed if not math.isnan(ours)]
    median_error = statistics.median(errors) if errors else math.nan
    return f"height error {median_error:.1f} % in {len(errors)} of {len(listed)}"


@dataclass(frozen=True)
class Programs:
    build: Path

    def start_cost(self) -> Cost:
        return median(time_command([self.build / "bin/alight", "--version"])[0] for _ in range(5))

    def scan(self, arguments: Sequence[object], frames: int) -> tuple[Cost, list[float]]:
        """The whole process's cost, and each frame's height."""
        cost, text = time_command(
            [self.build / "bin/alight", "scan", "--threads", 1, "--json", *arguments]
        )
        heights_m = [json.loads(line)["height_m"] or math.nan for line in text.splitlines()]
        if len(heights_m) != frames:
            raise SystemExit(f"alight scan gave {len(heights_m)} results for {frames} frames")
        return cost, heights_m

    def scan_in_library(self, flight: str, frames: int) -> list[Row]:
        return read_rows(
            output_of([self.build / "bench/bench_flight", "scan", flight, frames, 640])
        )

    def render(
        self, flight: str, frames: int, width_px: int, folder: Path
    ) -> tuple[Path, list[Row], list[float]]:
        """A file of raw RGB frames, their telemetry, and their true heights."""
        folder.mkdir()
        raw, table = folder / "frames.rgb", folder / "truth.csv"
        command = [self.build / "bench/bench_flight", "render", flight, frames, width_px, table]
        with raw.open("wb") as file:
            subprocess.run([str(word) for word in command], stdout=file, check=True)
        rows = read_rows(table.read_text())
        return raw, rows, [row.pop("true_height_m") for row in rows]
