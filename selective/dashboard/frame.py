"""What every page shares: the menu, the sidebar, the line that names the data, and any question about it."""

from itertools import pairwise
from pathlib import Path

import streamlit as st

from selective.core.concerns import UNLABELLED
from selective.dashboard import data_panel, session, url, widgets
from selective.dashboard.concerns import question
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.reading import reading_fold
from selective.dashboard.lessons import abstain, bound, calibration, conformal, delta, search, shift
from selective.dashboard.pages import apply, check, compare, data, explore, groups, monitor, plan, save, triage
from selective.dashboard.session import action, visit
from selective.dashboard.settings import settings_panel
from selective.dashboard.slider import mark_drawn
from selective.dashboard.workspace import Contest, Stopped, Workspace
from selective.inputs.examples import DEFAULT_EXAMPLE, EXAMPLES
from selective.jobs.request import Request, Settings
from selective.wording.numbers import plural

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"
# The keys are URL paths, which are public.
CHOOSE = {
    "explore": ("Explore", explore.show),
    "data": ("Data", data.show),
    "compare": ("Compare", compare.show),
    "groups": ("Groups", groups.show),
    "triage": ("Triage", triage.show),
    "plan": ("Plan", plan.show),
}
USE = {
    "save": ("Save", save.show),
    "apply": ("Apply", apply.show),
    "check": ("Check", check.show),
    "monitor": ("Monitor", monitor.show),
}
LESSONS = {
    "learn-abstain": ("1. Answer or abstain", abstain.show),
    "learn-bound": ("2. From a rate to a bound", bound.show),
    "learn-search": ("3. The search, step by step", search.show),
    "learn-delta": ("4. What δ means", delta.show),
    "learn-calibration": ("5. Calibration and monotonicity", calibration.show),
    "learn-conformal": ("6. Selective against conformal", conformal.show),
    "learn-shift": ("7. When the data shifts", shift.show),
}
# The pages of a section without a name stand in the top bar themselves.
MENU = {"": CHOOSE, "Use": USE, "Learn": LESSONS}
_TARGETS = ("epsilon", "delta")
# The settings that play a part in a page, or in one view of it, where those are not all.
_SETTINGS_USED: dict[str | tuple[str, str], tuple[str, ...]] = {
    "data": (),
    "triage": ("delta",),
    ("compare", "methods"): _TARGETS,
    ("plan", "costs"): ("delta", "method"),
    ("check", "threshold"): _TARGETS,
    "learn-abstain": (),
    "learn-bound": _TARGETS,
    "learn-search": (),
    "learn-delta": _TARGETS,
    "learn-calibration": (),
}


def main(file: Path | None = None) -> None:
    st.set_page_config(
        page_title="Selective",
        page_icon=Path(__file__).with_name("icon.svg"),
        layout="wide",
        initial_sidebar_state="auto",
    )
    st.html(_STYLE)
    entries = CHOOSE | USE | LESSONS
    # The menu only says which page is wanted. It is drawn below, once the sidebar has said with what.
    pages = {
        path: st.Page(lambda: None, title=title, url_path=path, default=path == "explore")
        for path, (title, _) in entries.items()
    }
    page = st.navigation({name: [pages[path] for path in paths] for name, paths in MENU.items()}, position="top")
    path = page.url_path or "explore"
    _mark_menu(path)
    if not session.has_begun():
        session.begin(data_panel.first_visit(file))
    visit().pages = pages
    visit().page = path
    earlier_actions = set(visit().actions)
    # Always present, so that the page below keeps its place and its chart is not rebuilt.
    notices = st.container()
    with st.sidebar:
        st.subheader("Selective", anchor=False)
        in_use = st.container(key="file_in_use", border=True, gap="xsmall")
        data_panel.data_panel(file is not None, notices)
        contest = visit().contest
        # The lessons have rows of their own, which any method can take.
        settings = settings_panel(_settings_used(path), None if path in LESSONS else contest.only_method)
    workspace = contest.own if path == "data" else contest.shown(settings)
    with in_use:
        # Triage reads the rows in its own way, and says how.
        data_panel.file_in_use(workspace, described=path != "triage")
    if visit().link_differs:
        notices.warning(
            "This link was made with other columns or candidates, which a link cannot carry. It shows the example as "
            "it comes, so the picture may differ from the sender's."
        )
    if stopped := visit().stopped:
        with notices:
            _question(stopped)
    draws_a_sheet = path == "plan" and _view(path) == "sheet"
    if path in CHOOSE and workspace.missing and not draws_a_sheet:
        _ask_for_missing_file()
    else:
        if path in CHOOSE and not draws_a_sheet:
            _heading(workspace, contest)
        entries[path][1](workspace, settings)
    if following := dict(pairwise(LESSONS)).get(path):
        url.link(following, "Next lesson")
    visit().actions -= earlier_actions
    mark_drawn()


def _mark_menu(path: str) -> None:
    """Streamlit marks a page in the top bar, but not the menu that holds one."""
    if path in CHOOSE:
        return
    place = len(CHOOSE) + (1 if path in USE else 2)
    selector = f"[data-testid=stTopNav] > :nth-child({place}) [data-testid=stTopNavSection]"
    st.html(f"<style>{selector} {{ background: rgb(131 138 149 / 18%); font-weight: 600; }}</style>")


def _settings_used(path: str) -> tuple[str, ...]:
    view = _view(path)
    if (path, view) in _SETTINGS_USED:
        return _SETTINGS_USED[path, view]
    # A kept certificate has its own, but one that has an ε can be checked at others.
    if path in USE and (kept := visit().kept) and url.read("log", str, "") != "example":
        return _TARGETS if path == "check" and "epsilon" in kept.certificate.settings else ()
    return _SETTINGS_USED.get(path, Settings._fields)


def _view(path: str) -> str:
    if path == "check":
        return url.read("check", str, check.default_view())
    return url.read("view", str, compare.default_view() if path == "compare" else "")


def _question(stopped: Stopped) -> None:
    draft, concern, design = stopped
    with st.container(key="question", gap="xsmall"):
        if design:
            st.markdown("**This sheet is still being labelled.** Upload it again once a round is complete.")
            widgets.sheet_progress(design)
            st.text(f"{draft.source.name}\n{concern.text}")
        else:
            question(draft, concern)
        if concern.kind == UNLABELLED and draft.slot == "data":
            _offer_a_sheet(draft)
        reading_fold(draft, None if design else concern)
        is_new = draft.file_id not in [each.file_id for each in (visit().contest.draft, *visit().contest.draft.further)]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Discard this file" if is_new else "Discard this change", on_click=visit().discard)
            if not visit().contest.own.missing:
                st.caption("The results below are those from before it.", width="content")
        widgets.scroll_to("question", draft.token)


def _offer_a_sheet(draft: Draft) -> None:
    if st.button("Draw a sheet of rows to label", help="If none of these rows is labelled yet."):
        visit().receive(Draft("pool", draft.source, Request(reading=draft.reading)))
        visit().discard()
        st.switch_page(visit().pages["plan"], query_params={"view": "sheet"})


def _heading(workspace: Workspace, contest: Contest) -> None:
    with st.container(key="heading", horizontal=True, vertical_alignment="center", gap="small"):
        if example := workspace.draft.example:
            st.badge("Example data", color="orange")
        name = EXAMPLES[example].title if example else f"Your file: {workspace.dataset.name}"
        if workspace.candidate:
            name += f" · {workspace.candidate!r}, the best of {plural(len(contest.candidates), 'candidate')}"
        st.text(name, width="content")
        if contest.candidates:
            st.button(
                ":primary[Stop comparing]",
                on_click=action(visit().submit, contest.draft.without_candidates()),
                type="tertiary",
            )


def _ask_for_missing_file() -> None:
    st.header("Upload your file again", anchor=False)
    st.warning(
        "This link was made with an uploaded file, and **that file is gone**. Uploads are never saved, so a reload or "
        "a shared link does not bring them along. The settings are kept."
    )
    data_panel.upload_box("The file with your labelled scores", "again")
    st.button("Show an example instead", on_click=data_panel.open_example, args=(DEFAULT_EXAMPLE,))
