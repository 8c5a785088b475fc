"""What each kind of evidence certifies, and how fast: python -m benchmarks.evidence [FOLDER]

FOLDER holds populations/*.csv (score,correct), among them llm_mmlu_gpt4turbo.csv, and llm_judge.csv. Each file stands
for a population, so the true FDR and coverage of any threshold are known. Without it, only the times are measured.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

import selective
from benchmarks.common import calibrated_rows
from selective.charts.thresholds import ThresholdChart
from selective.core.arrays import Floats
from selective.core.certificate import certify_sample
from selective.core.delta import Delta
from selective.core.methods import method_for
from selective.core.samples.rows import checked_rows
from selective.core.samples.units import sample_of
from selective.diagnostics.profile import profile_sample

DELTA = 0.05
Thresholds = dict[str, float | None]


class Setting(NamedTuple):
    """A population of equally likely scores with their mean losses, and a way to sample and certify it."""

    name: str
    scores: Floats
    losses: Floats
    epsilon: float
    trial: Callable[["Setting", np.random.Generator], Thresholds]

    def draw(self, rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        drawn = rng.integers(len(self.scores), size=rows)
        return self.scores[drawn], self.losses[drawn]

    def threshold(self, method: str, scores: Any, correct: Any, **evidence: Any) -> float | None:
        sample = sample_of(checked_rows(scores, correct, **evidence))
        return method_for(sample, method).threshold(sample, self.epsilon, DELTA)


def partial_credit(scores: Floats, losses: Floats) -> Setting:
    # A wrong answer loses two thirds of the credit on average, and a right one a twentieth.
    rng = np.random.default_rng(0)
    graded = np.where(losses > 0, rng.beta(4, 2, len(losses)), rng.beta(0.5, 9.5, len(losses)))

    def trial(setting: Setting, rng: np.random.Generator) -> Thresholds:
        drawn, lost = setting.draw(500, rng)
        ours = setting.threshold("walk", drawn, 1 - lost, partial_credit=True)
        return {"walk": ours, "Hoeffding–Bentkus": hoeffding_bentkus(drawn, lost, setting.epsilon)}

    return Setting("partial credit, n = 500", scores, graded, 0.125, trial)


def hoeffding_bentkus(scores: Floats, losses: Floats, epsilon: float) -> float | None:
    """The p-value of Learn then Test at the same 50 thresholds, each at δ/50."""
    for threshold in np.quantile(scores, np.arange(50) / 50, method="inverted_cdf"):
        kept = losses[scores >= threshold]
        rate = min(kept.mean(), epsilon)
        hoeffding = np.exp(-len(kept) * special.rel_entr([rate, 1 - rate], [epsilon, 1 - epsilon]).sum())
        if min(hoeffding, np.e * stats.binom.cdf(np.ceil(kept.sum()), len(kept), epsilon)) <= DELTA / 50:
            return float(threshold)
    return None


def oversampled(scores: Floats, losses: Floats) -> Setting:
    weights = np.where(scores > np.median(scores), 1, 6)

    def trial(setting: Setting, rng: np.random.Generator) -> Thresholds:
        drawn = rng.choice(len(scores), 1000, p=1 / weights / (1 / weights).sum())
        rows = scores[drawn], 1 - losses[drawn]
        ours = setting.threshold("walk", *rows, weights=weights[drawn], weights_by_score=True)
        return {"walk": ours, "uniform, ignoring the weights": setting.threshold("uniform", *rows)}

    return Setting("upper half over-sampled 6×, n = 1,000", scores, losses, 0.125, trial)


def repeated_questions(scores: Floats, losses: Floats) -> Setting:
    def trial(setting: Setting, rng: np.random.Generator) -> Thresholds:
        drawn, lost, names = (np.repeat(column, 10) for column in (*setting.draw(300, rng), np.arange(300)))
        ours = setting.threshold("walk", drawn, 1 - lost, clusters=names)
        return {"walk": ours, "uniform, ignoring the clusters": setting.threshold("uniform", drawn, 1 - lost)}

    return Setting("300 questions, each logged ten times", scores, losses, 0.125, trial)


def documents(scores: Floats, losses: Floats) -> Setting:
    def trial(setting: Setting, rng: np.random.Generator) -> Thresholds:
        drawn = rng.integers(len(scores), size=6000)
        correct = (losses[drawn] == 0) & np.repeat(rng.random(300) >= 0.02, 20)
        ours = setting.threshold("walk", scores[drawn], correct, clusters=np.arange(6000) // 20)
        one_each = setting.threshold("uniform", scores[drawn][::20], correct[::20])
        return {"walk": ours, "uniform on one field of each": one_each}

    return Setting("300 documents of 20 fields, 2% wholly wrong", scores, 0.02 + 0.98 * losses, 0.125, trial)


def judged(table: pd.DataFrame, labels: int) -> Setting:
    scores, correct, judge = table[["mean_logprob", "correct", "judge_correct"]].to_numpy(float).T

    def trial(setting: Setting, rng: np.random.Generator) -> Thresholds:
        drawn = rng.integers(len(scores), size=10_000)
        known = np.where(np.arange(10_000) < labels, correct[drawn], np.nan)
        return {
            "walk": setting.threshold("walk", scores[drawn], known, judge=judge[drawn]),
            "uniform on the labels alone": setting.threshold("uniform", scores[drawn[:labels]], known[:labels]),
            "uniform, trusting the judge": setting.threshold("uniform", scores[drawn], judge[drawn]),
        }

    return Setting(f"a judge on 10,000 rows, {labels:,} true labels", scores, 1 - correct, 0.3, trial)


def settings(folder: Path) -> Iterator[Setting]:
    tables = {path.stem: pd.read_csv(path) for path in sorted(folder.glob("populations/*.csv"))}
    files = {name: (table.score.to_numpy(float), 1 - table.correct.to_numpy(float)) for name, table in tables.items()}
    for setting in (partial_credit, oversampled, repeated_questions, documents):
        yield setting(*files["llm_mmlu_gpt4turbo"])
    for labels in (300, 1000):
        yield judged(pd.read_csv(folder / "llm_judge.csv"), labels)


def coverage_table(folder: Path, repeats: int) -> None:
    results = defaultdict(list)
    for setting in settings(folder):
        rng = np.random.default_rng(0)
        for _ in range(repeats):
            for procedure, threshold in setting.trial(setting, rng).items():
                kept = setting.losses[setting.scores >= (np.inf if threshold is None else threshold)]
                outcome = len(kept) / len(setting.losses), kept.sum() > setting.epsilon * len(kept)
                results[setting.name, procedure].append(outcome)
    for (name, procedure), outcomes in results.items():
        coverage, false = 100 * np.mean(outcomes, axis=0)
        print(f"{name:46}{procedure:32} true coverage {coverage:5.1f}%, false {false:5.1f}%")


def million_rows() -> None:
    """CPU time. A redraw certifies at a new ε and builds the chart's data, with all its bounds."""
    (scores, correct), rng, index = calibrated_rows(10**6), np.random.default_rng(1), np.arange(10**6)
    weights, grades = rng.lognormal(0, 1, 10**6), np.clip(scores + rng.normal(0, 0.1, 10**6), 0, 1)
    kinds: dict[str, tuple[Any, dict[str, Any]]] = {
        "continuous weights": (correct, {"weights": weights}),
        "continuous weights and grades": (grades, {"weights": weights, "partial_credit": True}),
        "200,000 clusters": (correct, {"clusters": index // 5}),
        "a judge, 10,000 true labels": (np.where(index % 100, np.nan, correct), {"judge": grades}),
    }
    for name, (outcomes, evidence) in kinds.items():
        start = time.process_time()
        selective.certify(scores, outcomes, **evidence)
        certifying = time.process_time() - start
        sample = sample_of(checked_rows(scores, outcomes, **evidence))
        chart, redraws = ThresholdChart(profile_sample(sample), "rank"), []
        for epsilon in (0.05, 0.06, 0.07, 0.08, 0.09, 0.1):
            start = time.process_time()
            chart.certificate(certify_sample(sample, epsilon, Delta(DELTA), None))
            redraws.append(time.process_time() - start)
        print(f"1 million rows, {name}: certify {certifying:.2f} s, redraw {np.median(redraws[1:]):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--repeats", type=int, default=200)
    options = parser.parse_args()
    if options.folder:
        coverage_table(options.folder, options.repeats)
    million_rows()


if __name__ == "__main__":
    main()
