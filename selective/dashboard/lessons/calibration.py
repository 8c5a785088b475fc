"""Lesson 5: calibration and monotonicity."""

import numpy as np
import streamlit as st

from selective.charts.lessons_on_scores import fdr_by_rank_chart, reliability_chart
from selective.core.samples.counts import Counts, draw_sample
from selective.dashboard.lessons import parts
from selective.dashboard.workspace import Workspace
from selective.diagnostics.regions import Rise, coarse_curve, largest_rise
from selective.diagnostics.reliability import are_probabilities, isotonic, order_preserving, reliability
from selective.jobs.request import Settings
from selective.simulation.populations import confident_errors
from selective.wording.numbers import percent

SAMPLE_ROWS = 10_000
RECALIBRATIONS = {"none": lambda counts: counts, "order-preserving": order_preserving, "isotonic": isotonic}
_VISIBLE_RISE = 0.0005


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "Does a higher τ always mean a lower FDR?",
        "It does if the score is perfectly calibrated, that is, if it is the chance of being right. "
        "Move some errors to the high scores, then try to repair the score.",
    )
    counts = workspace.dataset.counts
    with parts.controls():
        own = parts.own_data(workspace, None if are_probabilities(counts) else "Your scores are not probabilities.")
        moved = st.slider("Errors moved up", 0, 40, 0, 2, "%d%%", key="moved", disabled=own, bind="query-params")
        repair = st.radio(
            "Recalibration", list(RECALIBRATIONS), key="recalibration", horizontal=True, bind="query-params"
        )
        seed = parts.draw_again(disabled=own)
    if own:
        shown = workspace.remember(("recalibrated", repair), lambda: scene(counts, repair, None))
    else:
        shown = _simulated(moved, repair, seed)
    parts.pictures(shown)
    parts.takeaway(shown)
    parts.formulas(
        r"P(\text{right} \mid s = t) = t \;\Longrightarrow\; "
        r"R(\tau) = 1 - E[\,s \mid s \ge \tau\,] \text{ never rises}"
    )
    parts.next_lesson("learn-conformal")


@st.cache_resource(max_entries=128, show_spinner=False)
def _simulated(moved: int, repair: str, seed: int) -> parts.Scene:
    return scene(confident_errors(moved / 100), repair, seed)


def scene(before: Counts, repair: str, seed: int | None) -> parts.Scene:
    """With a seed, `before` is a population, and the reliability diagram is that of a sample from it."""
    after, own = RECALIBRATIONS[repair](before), seed is None

    def observed(counts: Counts) -> Counts:
        return counts if own else draw_sample(counts, SAMPLE_ROWS, np.random.default_rng(seed))

    diagram = reliability(observed(after))
    rise = largest_rise(coarse_curve(before))
    shaded = rise if rise.height >= _VISIBLE_RISE else None
    change = "" if repair == "none" else f", from {reliability(observed(before)).ece:.3f} before recalibrating"
    return parts.Scene(
        [reliability_chart(diagram), fdr_by_rank_chart(before, after, shaded, "Observed FDR" if own else "True FDR")],
        f"The calibration error (ECE) is **{diagram.ece:.3f}**{change}. {_about_rise(repair, shaded, after, own)}",
    )


def _about_rise(repair: str, rise: Rise | None, after: Counts, own: bool) -> str:
    if rise is None:
        return "The FDR **never rises** by a visible amount as τ does."
    size = f"from {percent(rise.low)} to {percent(rise.high)}"
    if repair == "none":
        ever = "does only by chance" if own else "cannot do"
        return f"In the shaded stretch the FDR **rises {size}**, which a perfectly calibrated score {ever}."
    if repair == "order-preserving":
        return f"The **rise {size} stays**: the rows keep their order, so only the values of τ change."
    tie = -np.diff(after.curve().accepted, append=0).min() / after.rows
    caution = " That holds on the rows it was fitted to; certify on others." if own else ""
    return f"The **rise {size} is gone**, at the price of ties: {percent(tie)} of the rows share one score.{caution}"
