"""Timing calls side by side."""

import statistics
import time


def median_ms(*functions, runs):
    """The median time of each. They take turns, so that a busy moment slows all of them."""
    times = [[] for _ in functions]
    for run in range(runs):
        for function, taken in zip(functions, times, strict=True):
            start = time.perf_counter()
            function(run)
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) * 1000 for taken in times]


def compare(what, ours, peer, theirs, unit="ms"):
    """Print two costs, and how many times ours the peer's is."""
    ratio = theirs / ours
    print(
        f"{what}: courriel {ours:.4g} {unit}, {peer} {theirs:.4g} {unit}: {ratio:.1f}×", flush=True
    )
