"""Lesson 2: from a rate to a bound."""

from selective.charts.lessons_on_chance import shrinking_bound_chart, tail_chart
from selective.core.bounds import passes, upper_bound
from selective.dashboard.lessons import parts
from selective.dashboard.slider import linked_slider, stepped
from selective.dashboard.workspace import Workspace
from selective.jobs.request import Settings
from selective.simulation.samples import DRAWS, tail_at_bound
from selective.wording.numbers import percent_up, setting

SIZES = [25, 50, 100, 200, 400, 1000, 2500, 10000]
RATES = [0, 4, 8, 20]


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "How bad could the true FDR be?",
        "Suppose we saw k errors in m answers. The upper bound U is the true FDR at which so few errors would be a "
        f"fluke, with a chance of only δ = {setting(settings.delta)}.",
    )
    with parts.controls():
        accepted = linked_slider("answers", "Answers seen (m)", stepped(SIZES), 100)
        rate = linked_slider("rate", "Observed FDR", stepped(RATES, "%"), 4)
        shown = scene(accepted, rate, settings, parts.draw_again())
    parts.pictures(shown)
    parts.takeaway(shown)
    parts.formulas(r"\sum_{i=0}^{k} \binom{m}{i}\, U^{i} (1-U)^{m-i} = \delta")
    parts.exercises(shown)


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
        _exercises(accepted, rate, settings),
    )


def _exercises(accepted: int, rate: int, settings: Settings) -> list[tuple[str, str]]:
    enough = [size for size in SIZES if passes(size * rate // 100, size, settings.epsilon, settings.delta)]
    target = setting(settings.epsilon)
    flawless = percent_up(upper_bound(0, accepted, settings.delta))
    return [
        (
            f"At an observed FDR of {rate}%, how many answers bring U down to ε = {target}?",
            f"Of these sizes, {enough[0]:,} is the first."
            if enough
            else f"None of these sizes. The bound stays above the {rate}% that was observed.",
        ),
        (f"With no error at all in {accepted:,} answers, is the true FDR zero?", f"It could be as high as {flawless}."),
    ]
