"""Write the bundled examples: python data/make_examples.py [FASHION_MNIST_FOLDER]"""

import argparse
import gzip
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier

SEED = 0
GARMENTS = ["tshirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"]
TEAMS = ["account", "billing", "delivery", "returns", "technical"]


def fashion_mnist(folder: Path) -> pd.DataFrame:
    def read(part: str) -> tuple[np.ndarray, np.ndarray]:
        images = gzip.decompress((folder / f"{part}-images-idx3-ubyte.gz").read_bytes())
        labels = gzip.decompress((folder / f"{part}-labels-idx1-ubyte.gz").read_bytes())
        pixels = np.frombuffer(images, np.uint8, offset=16).reshape(-1, 784).astype(np.float32) / 255
        return pixels, np.frombuffer(labels, np.uint8, offset=8)

    network = MLPClassifier(hidden_layer_sizes=(128,), early_stopping=True, n_iter_no_change=3, random_state=SEED)
    images, labels = read("t10k")
    probabilities = network.fit(*read("train")).predict_proba(images).astype(float).round(7)
    frame = pd.DataFrame(probabilities, columns=[f"p_{name}" for name in GARMENTS])
    frame.insert(0, "label", np.array(GARMENTS)[labels])
    return frame


def digits_naive_bayes() -> pd.DataFrame:
    train, test, train_labels, labels = train_test_split(
        *load_digits(return_X_y=True), train_size=600, random_state=SEED
    )
    probabilities = GaussianNB(var_smoothing=0.01).fit(train, train_labels).predict_proba(test)
    confidence = probabilities.max(axis=1).round(8)
    return pd.DataFrame({"label": labels, "prediction": probabilities.argmax(axis=1), "confidence": confidence})


def confident_errors(rows: int = 6000) -> pd.DataFrame:
    """A model that is a little underconfident, except on one source where it is sure of itself and often wrong."""
    rng = np.random.default_rng(SEED)
    source = rng.choice(["web", "mobile", "email", "scanned"], rows, p=[0.45, 0.3, 0.19, 0.06])
    scanned = source == "scanned"
    scores = np.where(scanned, 0.93 + 0.06 * rng.beta(3, 3, rows), 0.4 + 0.6 * rng.beta(2.2, 1.1, rows))
    error_rate = np.where(scanned, 0.2, 0.9 * ((1 - scores) / 0.6) ** 3)
    return pd.DataFrame({"score": scores.round(5), "correct": 1 * (rng.random(rows) >= error_rate), "source": source})


def calibrated(rows: int = 5000) -> pd.DataFrame:
    rng = np.random.default_rng(SEED)
    scores = (0.5 + 0.5 * rng.beta(2, 0.6, rows)).round(5)
    return pd.DataFrame({"score": scores, "correct": 1 * (rng.random(rows) < scores)})


def too_few_rows(rows: int = 40) -> pd.DataFrame:
    return pd.DataFrame({"score": np.random.default_rng(SEED).uniform(0.7, 1, rows).round(4), "correct": 1})


def several_scores(garments: pd.DataFrame, rows: int = 5000) -> pd.DataFrame:
    probabilities = garments.iloc[:rows, 1:].to_numpy()
    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    scores = {"top_probability": first, "margin": first - second, "entropy": special.entr(probabilities).sum(axis=1)}
    predictions = np.array(GARMENTS)[probabilities.argmax(axis=1)]
    return pd.DataFrame({"label": garments["label"][:rows], "prediction": predictions, **scores}).round(7)


def fraud(rows: int = 10_000, share: float = 0.03, separation: float = 2.6) -> pd.DataFrame:
    """A calibrated model of a rare class, from one normal feature that fraud shifts by `separation`."""
    rng = np.random.default_rng(SEED)
    labels = 1 * (rng.random(rows) < share)
    feature = rng.normal(separation * labels)
    chance = special.expit(special.logit(share) + separation * (feature - separation / 2))
    return pd.DataFrame({"label": np.array(["genuine", "fraud"])[labels], "p_fraud": chance.round(5)})


def drifting(weeks: int = 40, healthy_weeks: int = 30, weekly: int = 150) -> pd.DataFrame:
    """The calibrated model, whose errors become three times as frequent while its scores stay as they were."""
    rng = np.random.default_rng(SEED + 1)
    days = np.sort(rng.integers(0, 7 * weeks, weeks * weekly))
    scores = (0.5 + 0.5 * rng.beta(2, 0.6, len(days))).round(4)
    error_rate = (1 - scores) * np.where(days < 7 * healthy_weeks, 1, 3)
    correct = 1 * (rng.random(len(days)) >= error_rate)
    return pd.DataFrame({"date": np.datetime64("2025-01-06") + days, "score": scores, "correct": correct})


def partial_credit(rows: int = 2000, points: int = 4) -> pd.DataFrame:
    """Each answer earns each of its points with the chance that its score gives."""
    rng = np.random.default_rng(SEED)
    scores = (0.4 + 0.6 * rng.beta(2.5, 0.6, rows)).round(4)
    return pd.DataFrame({"score": scores, "credit": rng.binomial(points, scores) / points})


def weighted(population: int = 12_000) -> pd.DataFrame:
    """The calibrated model, with scores from 0.95 up five times as likely to be sampled as the others."""
    frame = calibrated(population)
    frame["weight"] = np.where(frame["score"] >= 0.95, 2, 10)
    return frame[np.random.default_rng(SEED + 1).random(population) < 1 / frame["weight"]]


def clustered(documents: int = 600) -> pd.DataFrame:
    """Fields read from documents. One document in a hundred is a bad scan, with most of its fields wrong."""
    rng = np.random.default_rng(SEED)
    document = np.repeat(np.arange(documents), rng.integers(4, 11, documents))
    scores = (0.5 + 0.5 * rng.beta(2, 0.5, len(document))).round(4)
    error_rate = np.where((rng.random(documents) < 0.01)[document], 0.8, 2 * (1 - scores) ** 2)
    correct = 1 * (rng.random(len(document)) >= error_rate)
    return pd.DataFrame({"document": [f"d{number:03}" for number in document], "score": scores, "correct": correct})


def judged(rows: int = 8000, labelled: int = 1200) -> pd.DataFrame:
    """A lenient judge, which passes a quarter of the wrong answers, and true grades on a random few."""
    rng = np.random.default_rng(SEED)
    scores = (0.5 + 0.5 * rng.beta(2, 0.6, rows)).round(4)
    correct = rng.random(rows) < scores
    judge = 1 * (rng.random(rows) < np.where(correct, 0.997, 0.25))
    known = rng.permutation(rows) < labelled
    return pd.DataFrame({"score": scores, "judge": judge, "correct": np.where(known, correct, np.nan)})


def tickets(log_rows: int = 3000, weekly: int = 400) -> pd.DataFrame:
    """A language model that sends tickets to teams: a log of four weeks, and three more, of which the last is bad."""
    rng = np.random.default_rng(SEED)
    later_days = np.repeat([0, 7, 14], weekly) + rng.integers(0, 7, 3 * weekly)
    days = np.sort(np.append(rng.integers(-28, 0, log_rows), later_days))
    rows = len(days)
    scores = 0.3 + 0.7 * rng.beta(2.2, 0.7, rows)
    error_rate = 1.4 * (1 - scores) ** 1.5 + np.where(days >= 14, 0.25, 0.005)
    answers = rng.integers(0, len(TEAMS), rows)
    slips = np.where(rng.random(rows) < error_rate, rng.integers(1, len(TEAMS), rows), 0)
    first_token = rng.uniform(0.6, 1, rows)
    stated = 5 * np.round(20 * np.clip(scores + rng.normal(0.08, 0.08, rows), 0.3, 1))
    columns = {
        "file": ["log" if day < 0 else f"week{day // 7 + 1}" for day in days],
        "id": [f"t{number:04}" for number in range(rows)],
        "date": (np.datetime64("2025-03-03") + days).astype(str),
        "answer": np.array(TEAMS)[answers],
        "stated": stated.astype(int),
        "logprobs": (np.log(scores)[:, None] * np.column_stack([first_token, 1 - first_token])).round(4).tolist(),
        "team": np.array(TEAMS)[(answers + slips) % len(TEAMS)],
    }
    return pd.DataFrame(columns)


def customers(rows: int = 8000) -> pd.DataFrame:
    """Customers of a subscription, of whom about one in seven leaves."""
    rng = np.random.default_rng(SEED)
    months, logins, complaints = rng.integers(1, 61, rows), rng.poisson(rng.gamma(3, 4, rows)), rng.poisson(0.7, rows)
    leaves = rng.random(rows) < special.expit(0.9 - 0.06 * months - 0.2 * logins + 0.9 * complaints)
    status = np.where(leaves, "left", "stayed")
    return pd.DataFrame({"months": months, "logins": logins, "complaints": complaints, "status": status})


def write_recipe_data(folder: Path) -> None:
    customers().to_csv(folder / "customers.csv", index=False, lineterminator="\n")
    log = tickets()
    log[["id", "team"]].to_csv(folder / "truth.csv", index=False, lineterminator="\n")
    for name, rows in log.groupby("file"):
        rows.drop(columns=["file", "team"]).to_json(folder / f"{name}.jsonl", orient="records", lines=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="of the images, to train the network again")
    folder = parser.parse_args().folder
    garments = fashion_mnist(folder) if folder else pd.read_csv(Path(__file__).with_name("fashion_mnist.csv"))
    examples = {
        "fashion_mnist": garments,
        "several_scores": several_scores(garments),
        "digits_naive_bayes": digits_naive_bayes(),
        "confident_errors": confident_errors(),
        "calibrated": calibrated(),
        "too_few_rows": too_few_rows(),
        "fraud": fraud(),
        "drifting": drifting(),
        "partial_credit": partial_credit(),
        "weighted": weighted(),
        "clustered": clustered(),
        "judged": judged(),
    }
    for name, frame in examples.items():
        frame.to_csv(Path(__file__).with_name(f"{name}.csv"), index=False, float_format="%.8g", lineterminator="\n")
    write_recipe_data(Path(__file__).with_name("recipes"))


if __name__ == "__main__":
    main()
