"""Lesson 5: calibration and monotonicity."""

import numpy as np
import streamlit as st

from selective.charts.lessons_on_scores import fdr_by_rank_chart, reliability_chart
from selective.core.samples.counts import Counts, draw_sample
from selective.dashboard.lessons import parts
from selective.dashboard.slider import linked_slider, stepped
from selective.dashboard.workspace import Workspace
from selective.diagnostics.regions import Rise, coarse_curve, largest_rise
from selective.diagnostics.reliability import are_probabilities, isotonic, order_preserving, reliability
from selective.jobs.request import Settings
from selective.simulation.populations import confident_errors
from selective.wording.numbers import percent

SAMPLE_ROWS = 10_000
RECALIBRATIONS = {"none": lambda counts: counts, "order-preserving": order_preserving, "isotonic": isotonic}
# As a share of the chart's height.
_VISIBLE_RISE = 0.005
_SMALL_ECE = 0.01


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "Does a higher τ always mean a lower FDR?",
        "It does if the score is perfectly calibrated, that is, if it is the chance of being right. "
        "In a simulated model, move some errors to the high scores, then try to repair the score.",
    )
    counts = workspace.dataset.counts
    with parts.controls():
        own = parts.own_data(workspace, None if are_probabilities(counts) else "Your scores are not probabilities.")
        moved = linked_slider("moved", "Errors moved up", stepped(range(0, 41, 2), "%"), 20, disabled=own)
        repair = parts.choice("recalibration", "Recalibration", list(RECALIBRATIONS))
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
    parts.exercises(shown)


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
    is_high = rise.height >= _VISIBLE_RISE * coarse_curve(before).fdr.max()
    is_visible = rise.height > 0 and (is_high or (own and rise.high >= 2 * rise.low))
    shaded = rise if is_visible else None
    hidden = ""
    if shaded and repair != "isotonic" and diagram.ece < _SMALL_ECE:
        hidden = " ECE averages over wide bins, so it can be small while a few confident errors make a rise."
    change = "" if repair == "none" else f", from {reliability(observed(before)).ece:.3f} before recalibrating"
    return parts.Scene(
        [reliability_chart(diagram), fdr_by_rank_chart(before, after, shaded, "Observed FDR" if own else "True FDR")],
        f"The calibration error (ECE) is **{diagram.ece:.3f}**{change}. "
        f"{_about_rise(repair, shaded, before, after, own)}{hidden}",
        _exercises(before),
    )


def _about_rise(repair: str, rise: Rise | None, before: Counts, after: Counts, own: bool) -> str:
    if rise is None:
        return "The FDR **never rises** by a visible amount as τ does."
    size = f"from {percent(rise.low)} to {percent(rise.high)}"
    if repair == "none":
        ever = "does only by chance" if own else "cannot do"
        return f"In the shaded stretch the FDR **rises {size}**, which a perfectly calibrated score {ever}."
    if repair == "order-preserving":
        return f"The **rise {size} stays**: the rows keep their order, so only the values of τ change."
    tie, was = _largest_tie(after), _largest_tie(before)
    caution = " That holds on the rows it was fitted to; certify on others." if own else ""
    ties = f"{percent(tie)} of the rows share one score"
    if tie <= was:
        return f"The **rise {size} is gone**. {ties}, as they did before.{caution}"
    return f"The **rise {size} is gone**, at the price of ties: {ties}, up from {percent(was)}.{caution}"


def _largest_tie(counts: Counts) -> float:
    return float(-np.diff(counts.curve().accepted, append=0).min() / counts.rows)


def _exercises(before: Counts) -> list[tuple[str, str]]:
    curve, pooled = coarse_curve(before), isotonic(before)
    lowest = int(np.argmin(curve.fdr))
    return [
        (
            "Where is the FDR lowest, before any recalibration?",
            f"It is {percent(curve.fdr[lowest])}, with {percent(1 - curve.accepted[lowest] / before.rows)} of the "
            "rows refused.",
        ),
        (
            "How many different scores does isotonic regression leave to choose τ from?",
            f"{len(pooled.curve().thresholds):,}, of {len(before.curve().thresholds):,}.",
        ),
    ]
