"""What every lesson is made of."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

from selective.charts.drawing import Drawing
from selective.dashboard import session, url, widgets
from selective.dashboard.workspace import Workspace
from selective.inputs.examples import EXAMPLES
from selective.wording.certificates import score_in_words
from selective.wording.numbers import percent, setting

_LARGEST_SEED = 10**9
# The stylesheet fits it to the window.
_PICTURE_HEIGHT = 300


class Scene(NamedTuple):
    """What one setting of a lesson's controls shows. The takeaway says only what the pictures bear out."""

    pictures: list[Drawing]
    takeaway: str
    # Things to try, each with its answer for these pictures.
    exercises: Sequence[tuple[str, str]] = ()


def opening(question: str, introduction: str) -> None:
    with st.container(key="introduction", gap=None):
        st.header(question, anchor=False)
        st.markdown(introduction)


def controls() -> st.delta_generator.DeltaGenerator:
    return st.container(key="controls", horizontal=True, vertical_alignment="center")


def draw_again(disabled: bool = False) -> int:
    """The seed. It lives in the URL, so a link shows the same draw."""
    seed = url.remembered("seed", int, 0) % _LARGEST_SEED
    if st.button("Draw again", icon=":material/casino:", disabled=disabled):
        seed += 1
    url.remember("seed", seed, 0)
    return seed


def data_name(workspace: Workspace) -> str:
    example = workspace.draft.example
    name = f"Example: {EXAMPLES[example].title}" if example else f"Your file: {workspace.dataset.name}"
    return f"{name}. The score is {score_in_words(workspace.dataset.columns)}."


def obstacle(workspace: Workspace) -> str | None:
    """Why no lesson can use the visitor's data."""
    if workspace.missing:
        return "Your file is gone. Upload it again in the sidebar."
    if evidence := workspace.dataset.sample.evidence:
        return f"This lesson needs plain rows, and yours have {' and '.join(evidence.kinds)}."
    return None


def own_data(workspace: Workspace, unsuitable: str | None) -> bool:
    """A switch to the visitor's data, over that data's name or the reason why it cannot be used."""
    reason = obstacle(workspace) or unsuitable
    with st.container(key="own_data_switch", gap=None, width=200):
        if reason:
            wanted = st.toggle("Use my data", key="no_own_data", disabled=True)
        else:
            wanted = st.toggle("Use my data", key="own_data", bind="query-params")
        st.text(reason or (data_name(workspace) if wanted else "Off: the lesson's own data."))
    return wanted


def against_target(rate: float, epsilon: float) -> str:
    """Writes the rate with as many digits as it takes to stay on its own side of ε."""
    above = rate > epsilon
    digits = next(count for count in range(3, 18) if (float(f"{rate:.{count}g}") > epsilon) == above)
    return f"**{percent(rate, digits=digits)}**, {'above' if above else 'within'} ε = {setting(epsilon)}"


def pictures(scene: Scene) -> None:
    """Draws them side by side where there is room."""
    with st.container(key="pictures", horizontal=True, gap="medium"):
        for index, drawing in enumerate(scene.pictures):
            with st.container(key=f"picture_{index}", height=_PICTURE_HEIGHT, border=False):
                widgets.chart(drawing, height="stretch")


def takeaway(scene: Scene) -> None:
    st.container(key="takeaway", border=True).markdown(scene.takeaway)


def formulas(*formulas: str, key: str = "formulas") -> None:
    """They are set in the line, where a formula can wrap."""
    with st.container(key=key, horizontal=True, horizontal_alignment="center", gap="medium"):
        for formula in formulas:
            st.markdown(rf"$\displaystyle {formula}$", width="content")


def table(rows: list[dict[str, str]]) -> None:
    st.table(rows, border="horizontal")


def exercises(scene: Scene) -> None:
    st.markdown("#### Try this")
    for number, (task, answer) in enumerate(scene.exercises, 1):
        st.markdown(f"**{number}.** {task}")
        st.expander(f"Answer {number}").markdown(answer)


def choice(name: str, label: str, options: Sequence[str], **more: Any) -> str:
    """Radio buttons whose value is in the URL as `name`."""
    asked = url.remembered(name, str, options[0])
    value = asked if asked in options else options[0]
    url.remember(name, value, options[0])
    session.set_widget(name, value)
    st.radio(
        label,
        options,
        key=name,
        horizontal=True,
        on_change=lambda: url.remember(name, session.widget(name), options[0]),
        **more,
    )
    return value
