"""The `flag` mission's whole loop, rendering aside, against the paper's detector alone."""

from pathlib import Path

from peers import compare, own_export, show
from programs import Programs, read_rows
from timing import Cost, mean_and_p99, output_of

GOAL = 8  # times faster
FIRST_SEED = 9700
TRIALS = 2  # in each round


def run(programs: Programs, rounds: int, scratch: Path) -> None:
    ssd = own_export(programs, "ssd7", (1, 3, 240, 320), 40, scratch)
    frames = []
    landings = 0
    for seed in range(FIRST_SEED, FIRST_SEED + rounds):
        ssd.take_round()
        rows = read_rows(output_of([programs.build / "bench/bench_landing", seed, TRIALS]))
        frames += [Cost(row["cpu_ms"], row["wall_ms"]) for row in rows]
        landings += len({row["trial"] for row in rows if row["committed"]})

    print("\nThe flag mission at 320x240: each picture, with its telemetry and guidance")
    ours = mean_and_p99(frames)
    show("the pilot", ours, f"{len(frames)} frames; {landings} landings in {rounds * TRIALS}")
    ssd.show()
    paper_form = mean_and_p99(ssd.costs["ONNX Runtime f32"])
    compare("SSD7 on ONNX Runtime", ours, [paper_form], GOAL)
