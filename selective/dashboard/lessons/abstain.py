"""Lesson 1: answer or abstain."""

import streamlit as st

from selective.charts.lessons_on_chance import dots_chart
from selective.core.samples.counts import Counts, count_rows
from selective.dashboard.lessons import parts
from selective.dashboard.workspace import Workspace
from selective.jobs.request import Settings
from selective.simulation.samples import countable_dots
from selective.wording.numbers import percent


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "What do we gain by saying “I don't know”?",
        "Each mark is one prediction. The model answers only when its score is at least τ. "
        "**Can you find a step where raising τ raises the FDR?**",
    )
    with parts.controls():
        threshold = st.slider("Threshold τ", 50, 100, 70, format="%d%%", key="tau", bind="query-params") / 100
        seed = parts.draw_again()
    shown, fractions = scene(threshold, seed)
    parts.pictures(shown)
    parts.formulas(*fractions, key="fractions")
    parts.takeaway(shown)
    parts.formulas(r"R(\tau) = P(\hat y \text{ is wrong} \mid s \ge \tau)")
    parts.next_lesson("learn-bound")


def scene(threshold: float, seed: int) -> tuple[parts.Scene, list[str]]:
    scores, correct = countable_dots(seed)
    counts = count_rows(scores, correct)
    errors, accepted = counts.at(threshold)
    fractions = [
        _fraction("FDR", "wrong", "answered", errors, accepted),
        _fraction("Precision", "right", "answered", accepted - errors, accepted),
        _fraction("Coverage", "answered", "all", accepted, counts.rows),
    ]
    return parts.Scene([dots_chart(scores, correct, threshold)], _takeaway(counts, threshold)), fractions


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
