"""Lesson 2: from a rate to a bound."""

import streamlit as st

from selective.charts.lessons_on_chance import shrinking_bound_chart, tail_chart
from selective.dashboard.lessons import parts
from selective.dashboard.workspace import Workspace
from selective.jobs.request import Settings
from selective.simulation.samples import DRAWS, tail_at_bound
from selective.wording.numbers import percent_up, setting

SIZES = [25, 50, 100, 200, 400, 1000, 2500, 10000]
RATES = [0, 4, 8, 20]


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "How bad could the true FDR be?",
        "We saw k errors in m answers. The upper bound U is the true FDR at which so few errors would be a fluke, "
        f"with a chance of only δ = {settings.delta:g}.",
    )
    with parts.controls():
        accepted = st.select_slider("Answers m", SIZES, 100, key="answers", bind="query-params")
        rate = st.select_slider("Observed FDR, in percent", RATES, 4, key="rate", bind="query-params")
        shown = scene(accepted, rate, settings, parts.draw_again())
    parts.pictures(shown)
    parts.takeaway(shown)
    parts.formulas(r"\sum_{i=0}^{k} \binom{m}{i}\, U^{i} (1-U)^{m-i} = \delta")
    parts.next_lesson("learn-search")


def scene(accepted: int, rate: int, settings: Settings, seed: int) -> parts.Scene:
    errors = accepted * rate // 100
    tail = tail_at_bound(errors, accepted, settings.delta, seed)
    return parts.Scene(
        [tail_chart(tail), shrinking_bound_chart(rate / 100, SIZES, accepted, settings.delta, settings.epsilon)],
        f"{errors:,} wrong of {accepted:,} is {rate}%, but the true FDR could be as high as "
        f"**U = {percent_up(tail.bound)}**. "
        f"A model that bad looked this good in {tail.lucky_draws:,} of {DRAWS:,} simulated samples "
        f"(δ is {setting(settings.delta)}). A high τ leaves few answers and more room for luck, "
        "so the bound turns upward there.",
    )
