"""Files at and past the size limits, under a cap of 8 GB and 120 s of processor time: python -m benchmarks.limits"""

import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import run_python, write_csv
from selective.tables.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS

_CAPPED = (
    "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (8 * 10**9,) * 2);"
    "resource.setrlimit(resource.RLIMIT_CPU, (120, 120)); from selective.cli import main; sys.exit(main())"
)


def wide(path: Path, columns: int) -> None:
    probabilities = np.random.default_rng(0).dirichlet(np.full(columns - 1, 0.01), 200)
    frame = pd.DataFrame(probabilities, columns=[f"p_{index}" for index in range(columns - 1)])
    labels = probabilities.argmax(axis=1)
    # A file with no wrong row would stop at a question.
    labels[::10] = np.arange(20)
    frame.assign(label=labels).to_csv(path, index=False, float_format="%.4g")


def oversized(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(MOST_BYTES + 1)


def zip_bomb(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("score.npy", "w") as member,
    ):
        for _ in range(MOST_BYTES // 2**24 + 1):
            member.write(bytes(2**24))


CASES: dict[str, Callable[[Path], object]] = {
    "CSV, 20 million rows": lambda path: write_csv(path, MOST_ROWS),
    "CSV, one row more": lambda path: write_csv(path, MOST_ROWS + 1),
    "Parquet, one row more": lambda path: pd.DataFrame({"score": np.ones(MOST_ROWS + 1), "correct": True}).to_parquet(
        path
    ),
    "CSV, 25,000 columns of 200 rows": lambda path: wide(path, MOST_COLUMNS),
    "CSV, one column more": lambda path: wide(path, MOST_COLUMNS + 1),
    "one byte over 1 GB": oversized,
    "npz that unpacks to over 1 GB": zip_bomb,
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, make in CASES.items():
            make(path := Path(folder) / "file")
            status, elapsed, megabytes = run_python(["-c", _CAPPED, "certify", path])
            print(f"{name}: exit {status}, {elapsed:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
