"""Height from one real still: `alight scan` on each photo alone, against its flight's reference.

model/fetch.sh model/photos/tests.tsv DIR
python3 bench/stills.py build/bin/alight DIR [SCAN OPTION...]

Each still's truth and answer are written to DIR/stills.csv.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
REAL_FLIGHTS = ROOT.parent / "shared/data/flights"
UNTRAINED_FLIGHTS = ("brighton", "seneca")


@dataclass(frozen=True)
class Still:
    image: Path
    flight: str
    true_height_m: float
    height_m: float | None
    height_sigma_m: float | None


def _rows(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines(), delimiter=delimiter))


def _flights(fetched: Path) -> Iterator[tuple[str, Path, Path]]:
    """Each flight's name, folder of photos and table of heights."""
    for name in UNTRAINED_FLIGHTS:
        yield name, REAL_FLIGHTS / name / "images", REAL_FLIGHTS / name / "reference.csv"
    for source in _rows(ROOT / "model/photos/tests.tsv", "\t"):
        name = source["name"]
        yield name, fetched / name, ROOT / f"model/photos/{name}.csv"


def _scan(command: Sequence[str], image: Path, flight: str, true_height_m: float) -> Still:
    run = subprocess.run([*command, str(image)], stdout=subprocess.PIPE, check=False)
    if run.returncode:
        raise SystemExit(f"alight scan failed on {image}")
    result = json.loads(run.stdout)
    return Still(image, flight, true_height_m, result["height_m"], result["height_sigma_m"])


def _summary(name: str, stills: Sequence[Still]) -> str:
    """Errors and deviations are shares of the true height, so that high flights weigh no more."""
    answers = [
        (still.height_m / still.true_height_m - 1, still.height_sigma_m / still.true_height_m)
        for still in stills
        if still.height_m is not None and still.height_sigma_m is not None
    ]
    line = f"{name:10}{len(stills):7}{len(answers) / len(stills):10.0%}"
    if not answers:
        return line
    errors, sigmas = zip(*answers, strict=True)
    within = statistics.mean(abs(error) <= 2 * sigma for error, sigma in answers)
    return (
        f"{line}{statistics.median(map(abs, errors)):14.1%}{statistics.median(errors):+8.1%}"
        f"{within:16.0%}{math.hypot(*sigmas) / math.hypot(*errors):19.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program")
    parser.add_argument("dir", type=Path)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed to scan")
    arguments = parser.parse_args()
    command = [arguments.program, "scan", "--json", "--threads", "1", *arguments.options]

    print("flight     stills  answered  median error    bias  within 2 sigma  sigma / RMS error")
    stills: list[Still] = []
    for flight, folder, table in _flights(arguments.dir):
        if not folder.is_dir():
            print(f"{flight:10}skipped: {folder} is absent")
            continue
        own = [
            _scan(command, folder / row["image"], flight, float(row["height_m"]))
            for row in _rows(table)
        ]
        print(_summary(flight, own), flush=True)
        stills += own
    if not stills:
        raise SystemExit("no flight was found; fetch them as --help says")
    print(_summary("all", stills))
    with (arguments.dir / "stills.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(asdict(stills[0])))
        writer.writeheader()
        writer.writerows(map(asdict, stills))


if __name__ == "__main__":
    main()
