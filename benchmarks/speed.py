"""The library's and the command line's time and memory: python -m benchmarks.speed"""

import itertools
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import selective
from benchmarks.common import calibrated_rows, cold, run_python, seconds, write_csv
from benchmarks.rivals import mapie_threshold
from selective.core.methods import METHODS, uniform


def against_sorting() -> None:
    scores, correct = calibrated_rows(10**7)

    for method, (outcome, epsilon) in itertools.product(METHODS, (("certified", 0.05), ("refused", 1e-7))):
        sort, ours = (
            seconds(lambda: np.sort(scores)),
            cold(partial(selective.certify, scores, correct, method=method, epsilon=epsilon), 5),
        )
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
    times = {case: cold(partial(uniform.level, *case)) for case in grid}
    slowest = max(times, key=times.__getitem__)
    median = np.median(list(times.values()))
    print(f"uniform's level: median {1000 * median:.0f} ms, most {1000 * times[slowest]:.0f} ms at {slowest}")


def many_groups() -> None:
    scores, correct = calibrated_rows(10**6)
    rng = np.random.default_rng(0)
    spread = 1 / np.arange(20, 2020)
    for sizes, shares in (("alike", None), ("from 100 to 10,000", spread / spread.sum())):
        names = rng.choice(2000, len(scores), p=shares)
        times = {name: cold(partial(selective.certify_groups, scores, correct, names, method=name)) for name in METHODS}
        ratios = ", ".join(f"{name} {time / times['sgr']:.1f} ×" for name, time in times.items())
        print(f"2,000 groups in 1 million rows, sizes {sizes}: sgr takes {times['sgr']:.2f} s; {ratios}")


def refused_groups() -> None:
    scores, correct = calibrated_rows(10**5)
    rng, clusters = np.random.default_rng(0), np.arange(10**5) // 2
    names, weights = rng.integers(200, size=len(scores))[clusters], rng.uniform(1, 2, len(scores))
    certify = partial(selective.certify_groups, scores, correct, names, weights=weights, clusters=clusters)
    passed = cold(partial(certify, epsilon=0.3))
    for epsilon in (0.01, 0.05):
        time, parts = cold(partial(certify, epsilon=epsilon)), certify(epsilon=epsilon).tests
        refused = sum(not part.certified for part in parts)
        print(f"200 groups, weights and clusters: {refused} refused at {epsilon}, {time / passed:.2f} × {passed:.2f} s")


def choices(folder: Path) -> None:
    scores, correct = calibrated_rows(10**6)
    topics = np.array([f"topic {number}" for number in range(20)])[np.random.default_rng(0).integers(20, size=10**6)]
    pd.DataFrame({"score": scores, "correct": 1 * correct, "topic": topics}).to_csv(
        path := folder / "t.csv", index=False
    )
    for method in METHODS:
        certify = partial(selective.certify_file, path, method=method)
        plain = cold(certify)
        overall = cold(partial(certify, group="topic", promise="overall")) / plain
        costs = cold(partial(certify, cost_wrong=10, cost_review=1)) / plain
        print(f"1 million rows, {method}: {plain:.2f} s; one promise {overall:.2f} ×, costs {costs:.2f} ×")


def many_candidates(folder: Path) -> None:
    scores, correct = calibrated_rows(10**6)
    rng = np.random.default_rng(0)
    columns = {f"s{number}": scores + rng.normal(0, 0.01 * number, 10**6) for number in range(30)}
    rest = {"correct": correct, "document": np.arange(10**6) // 4, "weight": rng.uniform(1, 2, 10**6)}
    pd.DataFrame(columns | rest).to_parquet(path := folder / "candidates.parquet")
    command = ["-m", "selective", "certify", path, "--cluster", "document", "--weight", "weight", "--candidates"]
    for count in (1, 30):
        status, elapsed, megabytes = run_python([*command, *list(columns)[:count]])
        print(f"{count} of 30 candidates, weights and clusters: {elapsed:.1f} s, {megabytes:.0f} MB, exit {status}")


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
    refused_groups()
    with tempfile.TemporaryDirectory() as folder:
        choices(Path(folder))
        many_candidates(Path(folder))
        from_files(Path(folder))


if __name__ == "__main__":
    main()
