"""The choice of what Compare compares: score columns, the models stacked in the file, and further files."""

from dataclasses import replace

import streamlit as st

from selective.core.errors import InputError
from selective.dashboard import widgets
from selective.dashboard.comparison import Comparison
from selective.dashboard.messages import ErrorMessage
from selective.dashboard.uploads import uploader
from selective.dashboard.workspace import Draft, Workspace
from selective.inputs import names
from selective.inputs.columns import Columns
from selective.inputs.examples import EXAMPLES
from selective.jobs.candidates import MOST_CANDIDATES, Candidate, model_candidates, score_candidates
from selective.rules.rule import with_rule_columns
from selective.tables.headers import words
from selective.tables.source import FileOptions, Source

_AS_READ = "(the score as read)"
Entries = dict[str, tuple[Draft, Candidate]]


class CandidatePicker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._dataset, self._draft = workspace, workspace.dataset, workspace.draft
        self._files: Entries = workspace.remember_latest("further files", None, dict)
        self._keys = {part: f"{part}_{self._draft.token}" for part in ("scores", "lower", "model")}
        self._own = self._dataset.columns.score or _AS_READ
        self._models = [name for name in self._dataset.group_columns() if "model" in words(name)]
        example = EXAMPLES[self._draft.example].candidates if self._draft.example else ()
        self._plausible = list(example or (self._own, *self._dataset.other_scores))[:20]

    @property
    def has_candidates(self) -> bool:
        return len(self._plausible) > 1 or bool(self._models or self._files)

    def show(self) -> None:
        spare = [name for name in self._dataset.table.names if name not in self._dataset.columns.used]
        options, groups = list(dict.fromkeys([*self._plausible, *spare])), self._dataset.group_columns()
        columns = [name for name in options if name != _AS_READ]
        stacked = groups.index(self._models[0]) if self._models and len(self._plausible) == 1 else None
        left, right = st.columns(2, gap="large")
        with right:
            model = st.selectbox(
                "Or a column that names the model",
                groups,
                stacked,
                key=self._keys["model"],
                help="For a file that holds several models' rows, one below another.",
                persist_state="session",
            )
            self._further_files()
        for label, part, offered, usual in (
            ("Score columns", "scores", options, self._plausible),
            ("Lower is better in", "lower", columns, list(filter(self._usually_lower, columns))),
        ):
            left.multiselect(label, offered, usual, key=self._keys[part], disabled=bool(model), persist_state="session")

    def comparison(self) -> Comparison | None:
        """None until there are two candidates."""
        scores, lower, model = (st.session_state[key] for key in self._keys.values())

        def build() -> Comparison | None:
            entries = {name: (self._draft, each) for name, each in self._in_the_file(scores, lower, model).items()}
            entries |= {_unused(name, entries): entry for name, entry in self._files.items()}
            return Comparison(entries) if len(entries) > 1 else None

        key = (*scores, None, *lower, model, *(draft.token for draft, _ in self._files.values()))
        return self._workspace.remember_latest("comparison", key, build)

    def _usually_lower(self, name: str) -> bool:
        return bool(self._dataset.columns.lower_is_better) if name == self._own else names.is_uncertainty(name)

    def _in_the_file(self, scores: list[str], lower: list[str], model: str | None) -> dict[str, Candidate]:
        opened, given = self._draft.opened(), self._draft.given
        if model:
            return model_candidates(opened, given, model)
        if scores in ([], [self._own]) and (self._own in lower) == self._usually_lower(self._own):
            return {self._dataset.name: Candidate(self._dataset)} if scores else {}
        found = {_AS_READ: Candidate(self._dataset)} if _AS_READ in scores else {}
        columns = [name for name in scores if name != _AS_READ]
        directions = {name: "lower" if name in lower else "higher" for name in columns}
        return found | score_candidates(opened, replace(given, score=None), columns, directions)

    def _further_files(self) -> None:
        about = "Labelled scores of another model, from the same kind of data. It is read as the first file was."
        uploader("Add another model's file", "model", self._receive, about)
        if message := st.session_state.pop("model_error", None):
            widgets.problem("That file cannot be added. Give it the first file's column names.", message)
        for name, (draft, _) in list(self._files.items()):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(name)
                st.button("Remove", key=f"remove_{draft.token}", on_click=self._remove, args=(name,))

    def _remove(self, name: str) -> None:
        self._files.pop(name, None)

    def _receive(self, source: Source) -> None:
        try:
            if len(self._files) >= MOST_CANDIDATES:
                raise InputError(f"At most {MOST_CANDIDATES} files can be compared.")
            draft = Draft(source, uploaded=True, options=FileOptions(fields=self._draft.options.fields))
            opened = draft.opened()
            # Columns that this file lacks are guessed, but never those that say how the rows were collected.
            given = _fitting(self._draft.given, opened.table.names)
            draft = replace(draft, given=given, table=opened.table, sha256=opened.sha256)
            self._files[_unused(source.name, self._files)] = draft, Candidate(opened.labelled(given))
        except InputError as error:
            st.session_state["model_error"] = ErrorMessage.of(error)


def _fitting(given: Columns, available: list[str]) -> Columns:
    output = [given.score, given.prediction, *given.per_class]
    fits = all(name in available for name in output if name)
    return given if fits else with_rule_columns(given, Columns(count=given.count))


def _unused(name: str, taken: Entries) -> str:
    return _unused(f"{name} (2)", taken) if name in taken else name
