"""CPU and wall time, of a call or of a child process."""

import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Cost:
    cpu_ms: float
    wall_ms: float

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu_ms + other.cpu_ms, self.wall_ms + other.wall_ms)

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu_ms - other.cpu_ms, self.wall_ms - other.wall_ms)

    def __mul__(self, count: int) -> "Cost":
        return Cost(self.cpu_ms * count, self.wall_ms * count)

    def __truediv__(self, count: int) -> "Cost":
        return Cost(self.cpu_ms / count, self.wall_ms / count)

    def __str__(self) -> str:
        return f"{self.cpu_ms:7.2f} ms CPU {self.wall_ms:7.2f} ms wall"


def median(costs: Iterable[Cost]) -> Cost:
    listed = list(costs)
    return Cost(
        statistics.median(cost.cpu_ms for cost in listed),
        statistics.median(cost.wall_ms for cost in listed),
    )


def mean_and_p99(costs: Sequence[Cost]) -> tuple[Cost, Cost]:
    columns = [cost.cpu_ms for cost in costs], [cost.wall_ms for cost in costs]
    tails = (statistics.quantiles(column, n=100, method="inclusive")[98] for column in columns)
    return Cost(*map(statistics.mean, columns)), Cost(*tails)


def _now() -> Cost:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_s = time.process_time() + children.ru_utime + children.ru_stime
    return Cost(1e3 * cpu_s, 1e3 * time.perf_counter())


def time_call(call: Callable[[], T]) -> tuple[Cost, T]:
    start = _now()
    result = call()
    return _now() - start, result


def output_of(command: Sequence[object]) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def time_command(command: Sequence[object]) -> tuple[Cost, str]:
    return time_call(lambda: output_of(command))


def print_row(name: str, cost: Cost, note: str = "") -> None:
    print(f"  {name:<30}{cost}  {note}".rstrip(), flush=True)


def against_goal(ours: Cost, peer: Cost, goal: float) -> str:
    """The goal is judged on CPU time, which other work on the machine disturbs least."""
    ratio = ours.cpu_ms / peer.cpu_ms
    verdict = "met" if ratio <= goal else "MISSED"
    return f"ratio {ratio:.2f} (wall {ours.wall_ms / peer.wall_ms:.2f}), goal {goal}: {verdict}"
