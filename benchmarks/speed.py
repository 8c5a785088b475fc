"""The library's and the command line's time and memory: python -m benchmarks.speed"""

import itertools
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import selective
from benchmarks.common import calibrated_rows, run_python, seconds, write_csv
from benchmarks.rivals import mapie_threshold
from selective.core.methods import METHODS, uniform


def against_sorting() -> None:
    scores, correct = calibrated_rows(10**7)

    def cold(method: str, epsilon: float) -> None:
        uniform.level.cache_clear()
        selective.certify(scores, correct, method=method, epsilon=epsilon)

    for method, (outcome, epsilon) in itertools.product(METHODS, (("certified", 0.05), ("refused", 1e-7))):
        sort, ours = seconds(lambda: np.sort(scores)), seconds(partial(cold, method, epsilon))
        print(
            f"certify, 10 million rows, {method}, {outcome}: {ours:.3f} s = {ours / sort:.2f} × np.sort ({sort:.3f} s)"
        )


def against_mapie() -> None:
    scores, correct = calibrated_rows(10**6)
    ours = seconds(lambda: selective.certify(scores, correct))
    theirs = seconds(lambda: mapie_threshold(scores, correct, 0.05, 0.05, tuned=False), 3)
    print(f"certify, 1 million rows, sgr: {ours:.3f} s; MAPIE {theirs:.2f} s = {theirs / ours:.0f} ×")


def uniform_level() -> None:
    sizes = [1, 30, 300, 1000, 3000, *(10**power for power in range(4, 10))]
    grid = itertools.product(sizes, (1e-6, 0.001, 0.01, 0.05, 0.1, 0.5, 0.9), (1e-9, 0.001, 0.05, 0.5))
    times = {case: seconds(partial(uniform.level.__wrapped__, *case), 3) for case in grid}
    slowest = max(times, key=times.__getitem__)
    median = np.median(list(times.values()))
    print(f"uniform's level: median {1000 * median:.0f} ms, most {1000 * times[slowest]:.0f} ms at {slowest}")


def many_groups() -> None:
    scores, correct = calibrated_rows(10**6)

    def cold(method: str, groups: int) -> None:
        uniform.level.cache_clear()
        names = np.random.default_rng(0).integers(groups, size=len(scores))
        selective.certify_groups(scores, correct, names, method=method)

    for method in METHODS:
        few, many = (seconds(partial(cold, method, groups), 2) for groups in (200, 2000))
        print(f"1 million rows, {method}: 200 groups {few:.2f} s, 2,000 groups {many:.2f} s = {many / few:.1f} ×")


def from_files(folder: Path) -> None:
    for rows in (10**6, 10**7):
        path, certificate = write_csv(folder / "scores.csv", rows), folder / "certificate.json"
        theirs, ours = seconds(partial(pd.read_csv, path)), seconds(partial(selective.certify_file, path))
        print(f"{rows:,}-row CSV to certificate: {ours:.2f} s = {ours / theirs:.2f} × pandas.read_csv ({theirs:.2f} s)")
        selective.save_certificate(selective.certify_file(path), certificate)
        pd.read_csv(path).to_parquet(parquet := folder / "scores.parquet")
        sheet = ["--budget", 2000, "--top", 0.5]
        commands = {
            "pandas.read_csv": ["-c", f"import pandas; pandas.read_csv({str(path)!r})"],
            "selective certify": ["-m", "selective", "certify", path],
            "selective sample": ["-m", "selective", "sample", path, *sheet, "--output", folder / "sheet.csv"],
            "selective apply, CSV": ["-m", "selective", "apply", certificate, path, "--output", folder / "out.csv"],
            "selective apply, Parquet": [
                "-m",
                "selective",
                "apply",
                certificate,
                parquet,
                "--output",
                folder / "out.parquet",
            ],
        }
        for name, command in commands.items():
            status, elapsed, megabytes = min(run_python(command) for _ in range(3))  # type: ignore[arg-type]
            print(f"  {name}, as a process: {elapsed:.2f} s, {megabytes:.0f} MB, exit {status}")


def main() -> None:
    against_sorting()
    against_mapie()
    uniform_level()
    many_groups()
    with tempfile.TemporaryDirectory() as folder:
        from_files(Path(folder))


if __name__ == "__main__":
    main()
