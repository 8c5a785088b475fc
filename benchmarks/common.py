"""Synthetic data, timing and peak memory."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from selective.core.methods import crossing, uniform


def calibrated_rows(rows: int, seed: int = 0) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    rng = np.random.default_rng(seed)
    scores = 0.5 + 0.5 * rng.beta(2, 0.6, rows)
    return scores, rng.random(rows) < scores


def write_csv(path: Path, rows: int, seed: int = 0) -> Path:
    scores, correct = calibrated_rows(rows, seed)
    table = pa.table({"score": scores, "correct": correct.astype(np.int8)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_header="none"))
    return path


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The best wall time, since other work on the machine can only add to it."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def cold(work: Callable[[], object], repeats: int = 3) -> float:
    """The time with no level of `uniform` remembered from an earlier run."""

    def afresh() -> None:
        uniform.level.cache_clear()
        crossing.first_passes.cache_clear()
        work()

    return seconds(afresh, repeats)


def run_python(arguments: Sequence[object]) -> tuple[int, float, float]:
    """Exit status, seconds and peak MB of a fresh interpreter. Linux only."""
    # A child starts with its parent's peak, so a small go-between starts the one that is measured.
    go_between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "run = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
        "print(run.returncode, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", go_between, sys.executable, *map(str, arguments)]
    status, elapsed, kibibytes = subprocess.check_output(command).split()
    return int(status), float(elapsed), int(kibibytes) * 1024 / 1e6
