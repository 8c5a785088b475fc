"""Lesson 1: answer or abstain."""

from fractions import Fraction

from selective.charts.lessons_on_chance import dots_chart
from selective.core.samples.counts import Counts, count_rows
from selective.dashboard.lessons import parts
from selective.dashboard.slider import linked_slider, stepped
from selective.dashboard.workspace import Workspace
from selective.jobs.request import Settings
from selective.simulation.samples import countable_dots
from selective.wording.numbers import percent


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "What do we gain by saying “I don't know”?",
        "Each mark is one simulated prediction. The model answers only when its score is at least τ. "
        "**Can you find a step where raising τ raises the FDR?**",
    )
    with parts.controls():
        threshold = linked_slider("tau", "Lowest score to answer (τ)", stepped(range(50, 101), "%"), 70) / 100
        seed = parts.draw_again()
    shown, fractions = scene(threshold, seed)
    parts.pictures(shown)
    parts.formulas(*fractions, key="fractions")
    parts.takeaway(shown)
    parts.formulas(r"R(\tau) = P(\hat y \text{ is wrong} \mid s \ge \tau)")
    parts.exercises(shown)


def scene(threshold: float, seed: int) -> tuple[parts.Scene, list[str]]:
    scores, correct = countable_dots(seed)
    counts = count_rows(scores, correct)
    errors, accepted = counts.at(threshold)
    fractions = [
        _fraction("FDR", "wrong", "answered", errors, accepted),
        _fraction("Precision", "right", "answered", accepted - errors, accepted),
        _fraction("Coverage", "answered", "all", accepted, counts.rows),
    ]
    return parts.Scene(
        [dots_chart(scores, correct, threshold)], _takeaway(counts, threshold), _exercises(counts)
    ), fractions


def _exercises(counts: Counts) -> list[tuple[str, str]]:
    taus = [tau for tau in range(50, 101) if counts.at(tau / 100)[1]]
    rates = {tau: Fraction(*counts.at(tau / 100)) for tau in taus}
    rising = [f"{tau}%" for tau in taus[1:] if rates[tau] > rates[tau - 1]]
    best = min(taus, key=rates.__getitem__)
    errors, accepted = counts.at(best / 100)
    return [
        (
            "Find every step at which the FDR rises.",
            f"On reaching {', '.join(rising)}." if rising else "This draw has none.",
        ),
        (
            "Which τ has the lowest FDR, and what does it cost?",
            f"τ = {best}%, with {errors} wrong of {accepted}. It gives up {counts.rows - accepted} of {counts.rows} "
            "predictions.",
        ),
    ]


def _fraction(name: str, top: str, bottom: str, part: int, whole: int) -> str:
    value = "= " + percent(part / whole).replace("%", r"\%") if whole else r"\ \text{undefined}"
    return rf"\text{{{name}}} = \frac{{\text{{{top}}}}}{{\text{{{bottom}}}}} = \frac{{{part}}}{{{whole}}} {value}"


def _takeaway(counts: Counts, threshold: float) -> str:
    (errors, accepted) = counts.at(threshold)
    rows = counts.rows
    all_errors = counts.total_errors
    errors_before, accepted_before = counts.at(round(threshold - 0.01, 2))
    if not accepted:
        return "The model answers nothing. Its FDR is **undefined**, not zero: there are no answers to be wrong."
    if errors * accepted_before > errors_before * accepted:
        return (
            f"**You found one.** The last step gave up a right answer and kept every wrong one, so the FDR rose from "
            f"{errors_before}/{accepted_before} to {errors}/{accepted}. A stricter τ is not always a safer one."
        )
    if accepted == rows:
        return f"The model answers everything, and its FDR is **{errors}/{rows}**. Raise τ to give up the least sure."
    trade = f"The model gives up {rows - accepted} of {rows} predictions. Its FDR is **{errors}/{accepted}**, "
    everything = f"the {all_errors}/{rows} of answering everything"
    if errors * rows < all_errors * accepted:
        return f"{trade}lower than {everything}. Coverage is the price paid for that."
    comparison = "the same as" if errors * rows == all_errors * accepted else "higher than"
    return f"{trade}{comparison} {everything}: here the lost coverage bought nothing."
