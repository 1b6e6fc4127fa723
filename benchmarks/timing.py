"""Taking times and printing them."""

import statistics
import time
from collections.abc import Callable


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def median_of(measure: Callable[[], float], budget: float = 1.0) -> float:
    """The median of 3 to 200 runs, after one that warms up."""
    measure()
    times = [measure() for _ in range(3)]
    while len(times) < 200 and sum(times) < budget:
        times.append(measure())
    return statistics.median(times)


def ms(time: float | None) -> str:
    if time is None:
        return "–"
    return f"{1000 * time:,.0f} ms" if time >= 0.01 else f"{1000 * time:.2g} ms"


def multiple(ours: float, *peers: float | None) -> str:
    known = [peer for peer in peers if peer is not None]
    return f"{min(known) / ours:.1f}x" if known else "–"


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
