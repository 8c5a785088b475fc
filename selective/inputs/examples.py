"""The bundled examples, and templates for a user's own file."""

from pathlib import Path
from typing import NamedTuple

from selective.core.reading import Columns
from selective.tables.source import Source

_PACKAGE = Path(__file__).parent.parent
# An installed package carries the checkout's data/ inside itself.
FOLDER = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent / "data"


class Example(NamedTuple):
    title: str
    about: str
    # What must be said about the file for it to open correctly set up.
    columns: Columns = Columns()
    # Score columns to compare.
    candidates: tuple[str, ...] = ()


EXAMPLES = {
    "confident_errors": Example("Confident errors (synthetic)", "A pocket of mistakes at high scores makes FDR rise."),
    "fashion_mnist": Example("Fashion-MNIST network", "A small neural network on 10,000 test images."),
    "digits_naive_bayes": Example("Naive Bayes on digits", "An overconfident model: many scores tie at exactly 1."),
    "calibrated": Example("Calibrated (synthetic)", "Each score is the chance of being right."),
    "too_few_rows": Example(
        "Too few rows (synthetic)", "Forty right answers cannot show an FDR under 5%.", Columns(assume=("true-labels",))
    ),
    "several_scores": Example(
        "Several scores (Fashion-MNIST)",
        "Three scores for the same answers: top probability, margin and entropy.",
        Columns(score="top_probability"),
        candidates=("top_probability", "margin", "entropy"),
    ),
    "fraud": Example("Rare fraud (synthetic)", "About 3% of payments are fraud, so a low FDR hides missed frauds."),
    "drifting": Example("Drifting (synthetic)", "Forty weeks of answers, which get worse from August on."),
    "partial_credit": Example(
        "Partial credit (synthetic)", "Each answer earns from 0 to 1, in quarters.", Columns(credit="credit")
    ),
    "weighted": Example(
        "Weighted sample (synthetic)",
        "High scores were five times as likely to be labelled.",
        Columns(weight="weight", weight_by_score=True),
    ),
    "clustered": Example(
        "Documents with many fields (synthetic)",
        "The fields of one document tend to be wrong together.",
        Columns(cluster="document", max_cluster_size=10),
    ),
    "judged": Example(
        "Graded by a judge (synthetic)",
        "A lenient model graded every answer, and 1,200 have a true grade.",
        Columns(judge="judge"),
    ),
}
DEFAULT_EXAMPLE = "confident_errors"

TEMPLATES = {
    "Score and correctness": "score,correct\n0.98,1\n0.71,0\n0.88,1\n",
    "Label, prediction and score": "label,prediction,score\ncat,cat,0.98\ndog,cat,0.71\nbird,bird,0.88\n",
    "Class probabilities": "label,p_cat,p_dog,p_bird\ncat,0.98,0.01,0.01\ndog,0.71,0.2,0.09\nbird,0.02,0.1,0.88\n",
    "Binary probability": "label,probability\n1,0.98\n0,0.71\n0,0.12\n",
    "Counts": "score,count,errors\n0.99,5200,31\n0.9,2100,180\n0.7,800,240\n",
}


def example_source(name: str) -> Source:
    return Source.load(FOLDER / f"{name}.csv")
