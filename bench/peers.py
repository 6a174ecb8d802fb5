"""Other networks' forward passes, timed in turn with Alight and compared with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from programs import Programs
from runtimes import Form, Shape, every_form
from timing import Cost, mean_and_p99, output_of


@dataclass
class Peer:
    name: str
    forms: list[Form]
    runs: int  # of each form in a round
    costs: dict[str, list[Cost]] = field(default_factory=dict)

    def take_round(self) -> None:
        for form in self.forms:
            self.costs.setdefault(form.name, []).extend(form.costs(self.runs))

    def fastest(self, int8: bool = True) -> tuple[Cost, Cost]:
        timed = (
            mean_and_p99(costs) for name, costs in self.costs.items() if int8 or "int8" not in name
        )
        return min(timed, key=lambda pair: pair[0].cpu_ms)

    def show(self) -> None:
        print(self.name)
        for name, costs in self.costs.items():
            show(name, mean_and_p99(costs), f"{len(costs)} runs")


def show(name: str, timed: tuple[Cost, Cost], note: str) -> None:
    print(f"  {name:<26}mean {timed[0]}, 99 % {timed[1]}  {note}")


def own_export(programs: Programs, name: str, shape: Shape, runs: int, scratch: Path) -> Peer:
    files = scratch / f"{name}.onnx", scratch / f"{name}-int8.onnx"
    output_of([programs.build / "bench/bench_networks", name, *files])
    return Peer(f"{name}, {shape[0]} of {shape[3]}x{shape[2]}", every_form(*files, shape), runs)


def compare(
    title: str, ours: tuple[Cost, Cost], theirs: Sequence[tuple[Cost, Cost]], goal: int
) -> None:
    """The goal is judged on CPU time, which other work on the machine disturbs least."""
    mean, p99 = (sum(pair[i].cpu_ms for pair in theirs) / ours[i].cpu_ms for i in range(2))
    verdicts = ["met" if ratio >= goal else "MISSED" for ratio in (mean, p99)]
    print(
        f"    {title}: mean {mean:.1f} times faster ({verdicts[0]}), "
        f"99 % {p99:.1f} ({verdicts[1]}); goal {goal}"
    )
