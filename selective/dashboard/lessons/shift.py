"""Lesson 7: when the data shifts."""

import numpy as np

from selective.charts.lessons_on_scores import shift_charts
from selective.core.certificate import certify_sample
from selective.core.delta import Delta
from selective.core.refusal import Depth
from selective.core.samples.counts import Counts, draw_sample
from selective.dashboard.lessons import parts
from selective.dashboard.slider import linked_slider, stepped
from selective.dashboard.workspace import Workspace
from selective.jobs.request import Settings
from selective.simulation import populations
from selective.wording.numbers import percent

ROWS = 2000
SHIFTS = {"unfamiliar": populations.unfamiliar_inputs, "harder": populations.harder_inputs}


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "Does the guarantee survive new data?",
        f"We certify τ on {ROWS:,} simulated rows, then replace a share of the inputs. On unfamiliar ones the model "
        "is as confident as ever, but guesses. On harder ones it is honest, but less sure.",
    )
    with parts.controls():
        share = linked_slider("replaced", "Inputs replaced", stepped(range(0, 101, 2), "%"), 20) / 100
        kind = parts.choice("shift", "With inputs that are", list(SHIFTS))
        shown = scene(share, kind, settings, parts.draw_again())
    parts.pictures(shown)
    parts.takeaway(shown)
    parts.formulas(
        r"R_{\text{calibration}}(\tau) \le \varepsilon",
        r"\text{does not imply}",
        r"R_{\text{new}}(\tau) \le \varepsilon",
    )
    parts.exercises(shown)


def scene(share: float, kind: str, settings: Settings, seed: int) -> parts.Scene:
    before, after = populations.calibrated(), SHIFTS[kind](share)
    sample = draw_sample(before, ROWS, np.random.default_rng(seed))
    certificate = certify_sample(sample, settings.epsilon, Delta(settings.delta), settings.method, Depth.NONE)
    if (threshold := certificate.threshold) is None:
        takeaway = "These rows certify no threshold at the present ε and δ. Raise ε in the sidebar."
    else:
        standing = _standing(float(after.fdr(threshold)), settings.epsilon, share)
        takeaway = f"{standing} {_without_labels(before, after, threshold, share)}"
    exercises = _exercises(kind, share, threshold, settings.epsilon)
    return parts.Scene(shift_charts(before, after, certificate), takeaway, exercises)


def _exercises(kind: str, share: float, threshold: float | None, epsilon: float) -> list[tuple[str, str]]:
    tasks = ["How few inputs need replacing for the FDR to pass ε?", "Would watching the coverage have warned you?"]
    if threshold is None:
        return [(task, "Nothing is certified, so raise ε first.") for task in tasks]
    first = next((step for step in range(0, 101, 2) if SHIFTS[kind](step / 100).fdr(threshold) > epsilon), None)
    enough = "With these inputs it never does." if first is None else f"{first}% are enough."
    return list(
        zip(
            tasks,
            [enough, _without_labels(populations.calibrated(), SHIFTS[kind](share), threshold, share)],
            strict=True,
        )
    )


def _standing(fdr: float, epsilon: float, share: float) -> str:
    if fdr > epsilon:
        meaning = ": **the guarantee has lapsed**" if share else ": **this sample was one of the unlucky δ**"
    else:
        meaning = ", but no longer by any guarantee" if share else ", as promised"
    return f"The true FDR at the certified τ is {parts.against_target(fdr, epsilon)}{meaning}."


def _without_labels(before: Counts, after: Counts, threshold: float, share: float) -> str:
    was, now = (percent(float(each.coverage(threshold))) for each in (before, after))
    if was != now:
        return f"Coverage went from {was} to {now}, which needs no labels to see."
    if not share:
        return f"Coverage is {now}."
    if np.array_equal(before.coverage(populations.SCORES), after.coverage(populations.SCORES)):
        return f"Coverage is {now}, and as before at every τ: without labels, nothing shows this shift."
    return f"Coverage is still {now} at this τ, but it fell at stricter ones, which needs no labels to see."
