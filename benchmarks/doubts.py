"""How often honest files meet a question, and whether a plan's chances are true: python -m benchmarks.doubts FOLDER

FOLDER holds files of `score,correct`, each of which stands for a population.
"""

import argparse
import itertools
import re
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import selective
from selective.core.applied import confident_limit
from selective.core.methods import METHODS
from selective.core.samples.counts import count_rows, draw_sample

_SIZES = (50, 100, 300, 1000, 5000)
_TOPICS = ["".join(letters) for letters in itertools.product("abcdefgh", repeat=2)]
_DELTA = 0.05
_PILOTS = 6
_FRESH_SAMPLES = 60


def generated(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    """A classifier of any skill and temperature, in one of five layouts."""
    classes = int(rng.choice([2, 3, 10]))
    logits = rng.normal(0, rng.uniform(1, 5), (rows, classes)) + rng.normal(0, 0.7, classes)
    truth = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    stated = np.exp(logits * rng.uniform(0.6, 2))
    stated = (stated / stated.sum(axis=1, keepdims=True)).round(int(rng.choice([2, 4, 8])))
    names = np.array([f"kind{chr(97 + index)}" for index in range(classes)])
    answer, score = stated.argmax(axis=1), stated.max(axis=1)
    layouts = [
        {"score": score, "correct": 1 * (answer == truth)},
        {"uncertainty": 1 - score, "is_wrong": answer != truth},
        {"label": names[truth], "prediction": names[answer], "confidence": score},
        {"label": names[truth], **{f"p_{name}": stated[:, index] for index, name in enumerate(names)}},
        {"y_true": 1 * (truth == 0), "probability": stated[:, 0]},
    ]
    extras = {"id": np.arange(rows), "site": rng.choice(["north", "south"], rows), "tokens": rng.integers(1, 300, rows)}
    return pd.DataFrame(layouts[rng.integers(len(layouts))] | (extras if rng.random() < 0.5 else {}))


def logged(rng: np.random.Generator, rows: pd.DataFrame) -> pd.DataFrame:
    """The same rows as an evaluation would log them: with ids, topics that differ in difficulty, and failed calls."""
    rows, size = rows.reset_index(drop=True), len(rows)
    hardness = rows.score.rank(pct=True) + rows.correct * rng.uniform(0, 0.5) + rng.normal(0, 0.5, size)
    shares = rng.dirichlet(np.full(rng.choice([2, 5, 20, 57]), 2.0)).cumsum()
    topic = pd.Series(shares.searchsorted(hardness.rank(pct=True) - 0.5 / size)).map(_TOPICS.__getitem__)
    ids = [np.arange(size), topic.groupby(topic).cumcount(), [f"{each:x}" for each in rng.integers(2**60, size=size)]]
    failed = rng.random(size) < rng.choice([0, 0.02, 0.1])
    return pd.DataFrame(
        {
            str(rng.choice(["id", "question_id", "doc_id", "item", "index"])): ids[rng.integers(3)],
            str(rng.choice(["topic", "subject", "task"])): topic,
            "day": np.datetime64("2025-01-01") + np.arange(size) // 20,
            "status": np.where(failed, "timeout", "ok"),
            "latency_ms": np.where(failed, rng.choice([0, -1, 30_000]), rng.lognormal(7, 0.5, size).round(1)),
            "tokens": np.where(failed, 0, rng.poisson(np.exp(4 - hardness))),
            "score": rows.score.mask(failed, 0),
            "correct": rows.correct.mask(failed, 0),
        }
    )


def questions(populations: dict[str, pd.DataFrame], repeats: int) -> None:
    rng = np.random.default_rng(0)
    real = list(populations.values())

    def drawn(rows: int) -> pd.DataFrame:
        # Drawing with replacement would make real copies.
        population = real[rng.integers(len(real))]
        return population.sample(min(rows, len(population)), random_state=rng)

    makers = {
        "generated": lambda rows: generated(rng, rows),
        "real": drawn,
        "logged": lambda rows: logged(rng, drawn(rows)),
    }
    for source, make in makers.items():
        asked: Counter[str] = Counter()
        for _ in range(repeats):
            try:
                selective.certify_file(make(int(rng.choice(_SIZES))), epsilon=0.5)
            except selective.InputError as error:
                asked[re.sub(r"\d[\d,]*", "N", str(error))[:70]] += 1
        print(f"{source}: {asked.total()} of {repeats:,} files met a question", *asked.most_common(8), sep="\n  ")


def scale_trips(populations: dict[str, pd.DataFrame], repeats: int = 10_000) -> None:
    rng = np.random.default_rng(0)
    for name, rows in populations.items():
        draws = rng.choice(rows.score, (repeats, 100))
        trips = sum(rows.score.max() > confident_limit(each.min(), each.max()) for each in draws)
        print(f"{name}: the whole file trips the scale after {trips} of {repeats:,} calibrations on 100 rows")


def plans(populations: dict[str, pd.DataFrame]) -> None:
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({"score": rng.random(200_000), "correct": rng.random(200_000) > 0.07})
    records = []
    for (name, rows), size, (share, coverage), _ in itertools.product(
        (populations | {"noise": noise}).items(), (300, 1000), ((0.5, 0.5), (0.75, 0.7), (0.75, 0.3)), range(_PILOTS)
    ):
        truth = count_rows(rows.score.to_numpy(), rows.correct.to_numpy())
        epsilon = share * truth.total_errors / truth.rows
        pilot = rows.sample(size, replace=True, random_state=rng)
        plan = selective.plan_labels(pilot.score, pilot.correct, coverage=coverage, epsilon=epsilon)
        for labels, stated in (each for each in plan.chances if each[0] <= 50_000):
            found = (
                METHODS["sgr"].threshold(draw_sample(truth, labels, rng), epsilon, _DELTA)
                for _ in range(_FRESH_SAMPLES)
            )
            real = np.mean([each is not None and truth.coverage(each) >= coverage for each in found])
            records.append((name, size, stated, real))
    frame = pd.DataFrame(records, columns=["file", "pilot", "stated", "real"])
    thirds = pd.cut(frame.stated, [-1, 1 / 3, 2 / 3, 1], labels=["low", "middle", "high"])
    print(
        frame.groupby([thirds, "pilot"], observed=True)
        .agg(stated=("stated", "mean"), real=("real", "mean"), n=("real", "size"))
        .round(3)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=2000)
    options = parser.parse_args()
    populations = {path.stem: pd.read_csv(path) for path in sorted(options.folder.glob("*.csv"))}
    warnings.simplefilter("ignore")
    questions(populations, options.repeats)
    scale_trips(populations)
    plans(populations)


if __name__ == "__main__":
    main()
