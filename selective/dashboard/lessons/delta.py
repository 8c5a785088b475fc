"""Lesson 4: what δ means."""

from collections.abc import Callable, Sequence

import streamlit as st

from selective.charts.lessons_on_chance import failures_chart, true_fdr_chart
from selective.core.methods import METHODS
from selective.core.samples.counts import Counts
from selective.dashboard.lessons import parts
from selective.dashboard.workspace import Workspace
from selective.jobs.request import Settings
from selective.simulation import populations
from selective.simulation.trials import Trials, run_trials
from selective.wording.numbers import percent, plural, setting

ROWS, REPEATS = 1000, 500
POPULATIONS: dict[str, Callable[[float], Counts]] = {
    "calibrated": lambda epsilon: populations.calibrated(),
    "overconfident": lambda epsilon: populations.overconfident(),
    "confident errors": lambda epsilon: populations.confident_errors(0.04),
    "flat just above ε": lambda epsilon: populations.flat(epsilon * 1.01),
}
_OWN = "your data"


def show(workspace: Workspace, settings: Settings) -> None:
    epsilon, delta, _ = settings
    parts.opening(
        "How often is a certificate false?",
        f"Draw {ROWS:,} rows from a population whose true FDR we know, choose τ, and look up the truth. "
        f"Do that {REPEATS} times. A failure is a chosen τ whose true FDR is above ε.",
    )
    with parts.controls():
        name = parts.choice("population", "Population (simulated, or the sidebar's rows)", [*POPULATIONS, _OWN])
        seed = parts.draw_again()
    if name == _OWN:
        reason = parts.obstacle(workspace)
        st.container(key="own_data_name").text(reason or f"Drawn from this. {parts.data_name(workspace)}")
        if reason:
            return
    with st.spinner("Repeating the calibration…"):
        if name == _OWN:
            key = ("trials", epsilon, delta, seed)
            results = workspace.remember(key, lambda: _trials(workspace.dataset.counts, epsilon, delta, seed))
        else:
            results = _shared_trials(name, epsilon, delta, seed, REPEATS)
    shown = scene(results, epsilon, delta)
    parts.pictures(shown)
    parts.takeaway(shown)
    parts.formulas(r"P\big(\text{a } \tau \text{ is certified and } R(\tau) > \varepsilon\big) \le \delta")
    parts.table([_row(trials) for trials in results])
    above = plural(results[0].above_own_bound or 0, "repeat")
    st.caption(f"The baselines carry no guarantee. In {above}, the true FDR was above the bound that sgr ended on.")
    parts.exercises(shown)


@st.cache_resource(max_entries=256, show_spinner=False)
def _shared_trials(population: str, epsilon: float, delta: float, seed: int, repeats: int) -> list[Trials]:
    """No upload has a part in these, so a class on one link waits for them only once."""
    return _trials(POPULATIONS[population](epsilon), epsilon, delta, seed)


def _trials(truth: Counts, epsilon: float, delta: float, seed: int) -> list[Trials]:
    return run_trials(truth, rows=ROWS, repeats=REPEATS, epsilon=epsilon, delta=delta, seed=seed)


def scene(results: Sequence[Trials], epsilon: float, delta: float) -> parts.Scene:
    ours = max(trials.failures for trials in results if trials.procedure in METHODS)
    theirs = max(trials.failures for trials in results if trials.procedure not in METHODS)
    repeats = results[0].repeats
    allowed = f"about {plural(round(delta * repeats), 'failure')}" if delta * repeats >= 1 else "less than one failure"
    return parts.Scene(
        [true_fdr_chart(results, epsilon), failures_chart(results, delta)],
        f"δ = {setting(delta)} allows {allowed} in {repeats}, give or take chance. "
        f"The methods with a guarantee had at most **{ours}**; the two baselines without one had at most "
        f"**{theirs}**. Refusing is not failing.",
        _exercises(results, epsilon),
    )


def _exercises(results: Sequence[Trials], epsilon: float) -> list[tuple[str, str]]:
    def sound_coverage(trials: Trials) -> float:
        return trials.true_coverage[trials.true_fdr <= epsilon].sum() / trials.repeats

    worst = max(results, key=lambda trials: trials.failures)
    safe = [trials for trials in results if trials.procedure in METHODS]
    best = max(safe, key=sound_coverage)
    if sound_coverage(best):
        most = f"{best.procedure}, with a mean coverage of {percent(sound_coverage(best))}, counting a failure as 0."
    elif any(trials.failures for trials in safe):
        most = "None. Every certificate here was a failure, so refusing was the right result."
    else:
        most = "None: they all refused every time."
    failing = f"{worst.procedure}, in {worst.failures} of {worst.repeats}."
    return [
        (
            "Which procedure fails most often?",
            failing if worst.failures else "None failed here. Try the flat population.",
        ),
        ("Of those with a guarantee, which answers most without failing?", most),
    ]


def _row(trials: Trials) -> dict[str, str]:
    low, high = trials.failure_interval
    return {
        "Procedure": trials.procedure,
        "Refused": str(trials.refusals),
        "Failed (95% interval)": f"**{trials.failures}** ({low:.1%} to {high:.1%})",
        "Mean coverage": percent(trials.true_coverage.sum() / trials.repeats),
    }
