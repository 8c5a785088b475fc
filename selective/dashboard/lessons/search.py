"""Lesson 3: the search, step by step."""

import streamlit as st

from selective.charts.thresholds import ThresholdChart
from selective.core.bounds import upper_bound
from selective.core.certificate import Certificate, certify_sample
from selective.core.delta import Delta
from selective.core.methods.base import Step
from selective.core.methods.passing import lowest_passing
from selective.core.methods.sgr import step_count
from selective.core.refusal import Depth
from selective.core.samples.counts import Counts
from selective.dashboard.lessons import parts
from selective.dashboard.slider import linked_slider, stepped
from selective.dashboard.workspace import Workspace
from selective.diagnostics.profile import profile_sample
from selective.jobs.request import Settings
from selective.simulation.samples import SEARCH_CASES, SEARCH_DELTA, SEARCH_EPSILON, SEARCH_ROWS, search_case
from selective.wording import numbers


def show(workspace: Workspace, settings: Settings) -> None:
    steps = step_count(SEARCH_ROWS)
    parts.opening(
        "How does the binary search find τ?",
        f"It tests the middle of the scores still in play, {steps} times. This lesson has its own {SEARCH_ROWS} "
        f"simulated rows, with ε = {SEARCH_EPSILON:.0%} and δ = {SEARCH_DELTA:.0%}.",
    )
    with parts.controls():
        case = parts.choice("case", "A search that…", list(SEARCH_CASES))
        number = linked_slider("step", "Step", stepped(range(1, steps + 1)), 1)
        seed = parts.draw_again()
    shown, rows = scene(case, number, seed)
    parts.pictures(shown)
    parts.takeaway(shown)
    parts.formulas(
        r"U\!\left(k, m, \tfrac{\delta}{T}\right) \le \varepsilon",
        rf"T = \lceil \log_2 n \rceil = {steps}",
        rf"\tfrac{{\delta}}{{T}} = {SEARCH_DELTA / steps:.4f}",
    )
    parts.table(rows)
    parts.exercises(shown)


@st.cache_resource(max_entries=64, show_spinner=False)
def _search(case: str, seed: int) -> tuple[ThresholdChart, Certificate]:
    counts = search_case(case, seed)
    certificate = certify_sample(counts, SEARCH_EPSILON, Delta(SEARCH_DELTA), "sgr", Depth.NONE)
    return ThresholdChart(profile_sample(counts), "rank"), certificate


def scene(case: str, number: int, seed: int) -> tuple[parts.Scene, list[dict[str, str]]]:
    """Returns the scene, and the table of the steps so far."""
    chart, certificate = _search(case, seed)
    counts, steps = chart.counts, certificate.steps
    step = steps[number - 1]
    text = (
        f"At τ = {numbers.short_threshold(step.threshold, counts)}, {numbers.wrong_of(step.errors, step.accepted)} "
        f"gives U = {numbers.percent_up(step.bound)}. It **{'passes' if step.passed else 'fails'}**"
    )
    if number == len(steps):
        text += f", and the search is over. {_ending(certificate, counts)}"
    else:
        text = f"Ranks {step.low} to {step.high} are in play. {text}, so look "
        text += "lower for more coverage." if step.passed else "higher."
    rows = [_row(index, each, counts) for index, each in enumerate(steps[:number], 1)]
    alone = numbers.percent_up(upper_bound(step.errors, step.accepted, SEARCH_DELTA))
    exercises = [
        ("Before you step on, guess how the search will end.", _ending(certificate, counts)),
        (
            f"What would this step's bound be if δ were not shared among the {len(steps)} steps?",
            f"{alone} in place of {numbers.percent_up(step.bound)}. The difference pays for searching.",
        ),
    ]
    return parts.Scene([chart.search_step(certificate, number - 1)], text, exercises), rows


def _row(number: int, step: Step, counts: Counts) -> dict[str, str]:
    return {
        "Step": str(number),
        "Ranks": f"{step.low}–{step.high}",
        "τ": numbers.short_threshold(step.threshold, counts),
        "k/m": f"{step.errors}/{step.accepted}",
        "U": numbers.percent_up(step.bound),
        "≤ ε?": "yes" if step.passed else "no",
    }


def _ending(certificate: Certificate, counts: Counts) -> str:
    if certificate.threshold is not None:
        threshold = numbers.short_threshold(certificate.threshold, counts)
        return (
            f"The answer is the last τ that passed: **{threshold}**, with a bound of "
            f"{numbers.percent_up(certificate.bound)}."
        )
    ended = "No step passed, so there is **no certificate**."
    if (loosest := lowest_passing(counts, certificate.epsilon, certificate.level)) is not None:
        return (
            f"{ended} Yet a τ with coverage {numbers.percent(counts.coverage(loosest))} passes. The first test had "
            "only half of the rows behind it, and the search then walked toward even fewer."
        )
    return ended
