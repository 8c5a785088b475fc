"""Compare: several scores or models, and the methods."""

from dataclasses import replace

import streamlit as st

from selective.charts.candidates import candidates_chart
from selective.core.certificate import Certificate
from selective.core.samples.counts import Counts
from selective.dashboard import session, widgets
from selective.dashboard.card import use_button
from selective.dashboard.concerns import question, reading_warnings
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.parts import choice
from selective.dashboard.forms.reading import reading_form
from selective.dashboard.session import action, visit
from selective.dashboard.workspace import Contest, Stopped, Workspace, read_draft
from selective.inputs.dataset import Dataset
from selective.inputs.examples import EXAMPLES
from selective.jobs.candidates import AS_READ
from selective.jobs.request import Request, Settings
from selective.tables import names
from selective.wording import certificates as wording
from selective.wording import numbers, refusals

_VIEWS = {"candidates": "Scores and models", "methods": "Methods"}
_TITLES = {"candidates": "Which score or model answers most?", "methods": "What would each method certify?"}
_MOST_SUGGESTED = 20


def default_view() -> str:
    return "candidates" if _draft(visit().contest).compares else "methods"


def _draft(contest: Contest) -> Draft:
    return contest.draft if contest.draft.compares else contest.own.remember("suggested", lambda: _suggested(contest))


def show(workspace: Workspace, settings: Settings) -> None:
    contest = visit().contest
    draft = _draft(contest)
    with st.container(horizontal=True, vertical_alignment="center", key="title_and_views"):
        title = st.container()
        view = widgets.view_control("view", _VIEWS, default_view())
    title.header(_TITLES[view], anchor=False)
    if view == "methods":
        _methods(workspace, settings)
        return
    with st.spinner("Certifying each candidate…"):
        found = contest if draft is contest.draft else contest.own.remember("preview", lambda: read_draft(draft))
        if isinstance(found, Stopped):
            question(found.draft, found.concern)
        elif len(found.candidates) > 1:
            _candidates(found, settings)
        else:
            st.info("Choose two or more score columns below, or a column of models, or add another model's file.")
    _picker(draft, contest.own.dataset)


def _suggested(contest: Contest) -> Draft:
    """The file's plausible candidates. They reach the other pages once the visitor uses or changes them."""
    draft, dataset = contest.draft, contest.own.dataset
    if draft.scores is not None:
        return draft
    example = EXAMPLES[draft.example].candidates if draft.example else ()
    scores = (example or (dataset.columns.score or AS_READ, *dataset.other_scores))[:_MOST_SUGGESTED]
    if len(scores) > 1:
        return replace(draft, scores={name: _usual_direction(dataset, name) for name in scores})
    models = [name for name in dataset.group_columns if names.is_model(name)]
    return draft.revised({"model": models[0]}) if models else draft


def _usual_direction(dataset: Dataset, name: str) -> str:
    is_own = name in (dataset.columns.score, AS_READ)
    return "lower" if (dataset.columns.lower_is_better if is_own else names.is_uncertainty(name)) else "higher"


def _picker(draft: Draft, dataset: Dataset) -> None:
    scores = dict(draft.scores or {})
    # A choice that raised a question is not in force, so the boxes go back.
    stopped = visit().stopped
    key = draft.token + (stopped.draft.token if stopped else "")

    def choose_scores() -> None:
        chosen = {name: scores.get(name) or _usual_direction(dataset, name) for name in session.widget(f"scores_{key}")}
        visit().submit(replace(draft, scores=chosen))

    def choose_directions() -> None:
        lower = session.widget(f"lower_{key}")
        visit().submit(replace(draft, scores={name: "lower" if name in lower else "higher" for name in scores}))

    def choose_model() -> None:
        model = session.widget(f"model_{key}")
        # Scores that were only suggested do not stay to multiply the models.
        visit().submit(replace(draft.revised({"model": model}), scores=visit().contest.draft.scores or {}))

    spare = [name for name in dataset.table.names if name not in dataset.columns.used]
    offered = list(dict.fromkeys([*scores, dataset.columns.score or AS_READ, *dataset.other_scores, *spare]))
    columns = [name for name in scores if name != AS_READ]
    lower = [name for name in columns if (scores[name] or _usual_direction(dataset, name)) == "lower"]
    left, right = st.columns(2, gap="large")
    with left:
        st.multiselect(
            "Score columns",
            offered,
            list(scores),
            key=f"scores_{key}",
            on_change=action(choose_scores),
            placeholder="The score as read",
        )
        st.multiselect(
            "Lower is better in",
            columns,
            lower,
            key=f"lower_{key}",
            on_change=action(choose_directions),
        )
    with right:
        models = list(dict.fromkeys(filter(None, [draft.model, *dataset.group_columns])))
        about = "For a file that holds several models' rows, one below another. Each competes with every chosen score."
        choice(
            "Column that names the model",
            models,
            draft.model,
            f"model_{key}",
            "None",
            help=about,
            on_change=action(choose_model),
        )
        about = "Labelled scores of another model, from the same kind of data. It is read as the first file is."
        widgets.uploader(
            "Add another model's file",
            "model",
            lambda source: visit().submit(draft.with_file(Draft("further", source, Request()))),
            about,
        )
    if paired := [f"{name} with {own[name]}" for own in draft.pairs.values() for name in scores if name in own]:
        st.text(f"Each score is graded by its own answers: {', '.join(paired)}.")
    for other in draft.further:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(other.source.name)
            st.button(
                "Remove", key=f"remove_{other.file_id}", on_click=action(visit().submit, draft.without_file(other))
            )
        if other.table and not stopped:
            with st.expander("Say how to read that file"):
                reading_form(other, other.table.names)


def _candidates(contest: Contest, settings: Settings) -> None:
    winner = contest.shown(settings)
    certified = winner.certified(settings)
    certificate = certified.certificate
    looks = certified.candidates
    profiles = {name: each.of_look(looks[name]()).profile for name, each in contest.candidates.items()}
    reading_warnings(winner.draft, winner.dataset.concerns)

    def adopt() -> None:
        if contest is not visit().contest:
            visit().submit(contest.draft)

    with st.container(horizontal=True, vertical_alignment="center", key="winner"):
        if certificate.certified:
            st.text(f"{certificate.chosen} answers most: {numbers.percent(certificate.coverage)}.", width="content")
            use_button(certified, winner.draft, adopt)
        else:
            st.text("No candidate has a certified threshold. The table says why.")
    widgets.chart(candidates_chart(profiles, certificate))
    rows = wording.part_rows(certificate.candidates, "Candidate")
    for row, profile in zip(rows, profiles.values(), strict=True):
        row |= {"AURC": f"{profile.aurc:.4f}", "AUGRC": f"{profile.augrc:.4f}"}
    widgets.rows_table([{"#": numbers.count(number), **row} for number, row in enumerate(rows, 1)])
    st.caption(wording.shared_among(len(profiles)) + " Choose them before looking. Lower areas are better.")


def _methods(workspace: Workspace, settings: Settings) -> None:
    reading_warnings(workspace.draft, workspace.dataset.concerns)
    sample = workspace.dataset.sample
    certificates = workspace.by_each_method(settings)
    widgets.figures(
        *(
            (each.method, numbers.percent(each.coverage), _outcome(each, sample.counts), wording.PROMISES[each.method])
            for each in certificates
        )
    )
    if sample.evidence:
        st.caption(f"Only walk can honour {' and '.join(sample.evidence.kinds)}. The other methods need plain rows.")
    else:
        st.caption(wording.CHOOSING_AFTERWARDS)
    # A threshold from an earlier look at a sheet has no bound on these rows.
    if drawn := [each for each in certificates if each.rows == sample.rows]:
        widgets.chart(workspace.chart().comparison(drawn))
    with st.expander("What each method promises"):
        promise = f"Promise, with {numbers.confidence(settings.delta)} confidence"
        rows = [
            {"Method": f"**{each.method}**", "Level": numbers.level(each.level), promise: wording.PROMISES[each.method]}
            for each in certificates
        ]
        st.table(rows, border="horizontal")
        st.caption("The level is the chance that a method allows each single test of a threshold to be wrong.")
        if not sample.evidence:
            st.caption(
                "uniform is this project's own derivation, proved in its manual, and has not been peer reviewed."
            )


def _outcome(certificate: Certificate, counts: Counts) -> str:
    if certificate.threshold is None:
        return refusals.brief(certificate)
    return f"answered, at τ = {numbers.for_headline(numbers.short_threshold(certificate.threshold, counts))}"
