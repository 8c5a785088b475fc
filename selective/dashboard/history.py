"""Monitor's history: a list of logs, sheets and labels. A file leaves it only when the visitor removes it."""

from collections.abc import Sequence
from typing import cast

import streamlit as st

from selective.core.concerns import Concern
from selective.core.kinds import AnyCertificate
from selective.core.reading import Reading
from selective.dashboard import widgets
from selective.dashboard.drafts import Draft, HistoryFile
from selective.dashboard.session import action, visit
from selective.dashboard.workspace import attempt
from selective.inputs.sides import holds_sheet
from selective.jobs.monitor import MonitorRequest, open_log, watch
from selective.jobs.request import Request
from selective.tables.source import Source
from selective.wording.numbers import plural

# These answers let particular rows through or leave them out. The others say how every such file is written.
_ABOUT_ITS_ROWS = ("skip_bad_rows", "any_scale", "assume", "where")
_MOST_FILES_UNFOLDED = 6


class History:
    """`borrowed` is the sidebar's log, which is the whole history until the visitor changes that."""

    def __init__(self, certificate: AnyCertificate | None, borrowed: Draft | None = None) -> None:
        self._certificate = certificate
        self._borrowed = borrowed

    @property
    def files(self) -> tuple[HistoryFile, ...]:
        if not self._borrowed:
            return visit().history
        log = self._borrowed
        labels = log.reading.options.labels or ()
        # Telling a sheet from a log reads the file's start, which must not happen on every rerun.
        sources = (log.source, *labels)
        are_sheets = visit().results.remember(("sheets", log.token), lambda: list(map(holds_sheet, sources)))
        return tuple(_entry(source, are_sheets[place], holds_labels=place > 0) for place, source in enumerate(sources))

    @property
    def draft(self) -> Draft | None:
        return self._borrowed or visit().uploads.get("monitor")

    def show(self, first_label: str) -> None:
        files = self.files
        if files:
            with st.expander(_title(files), expanded=len(files) <= _MOST_FILES_UNFOLDED, key="history"):
                chips = st.container(horizontal=True, gap="xsmall")
                for place, file in enumerate(files):
                    with chips:
                        self._chip(place, file)
        logs, labels = st.columns(2) if any(file.kind == "log" for file in files) else (st.container(), None)
        with logs:
            about = "Each file adds to those before it. A row with a blank outcome informs coverage."
            label = "Add logs or labelled sheets" if files else first_label
            widgets.uploader(
                label, "monitor", lambda source: self._add(_entry(source, holds_sheet(source))), about, several=True
            )
        if labels:
            with labels:
                about = "With an id that the logs have too. Each file adds to those before it."
                widgets.uploader("Add labels that are in other files", "labels_monitor", self._add_labels, about, True)

    def _chip(self, place: int, file: HistoryFile) -> None:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width=340):
            st.badge(file.kind.capitalize(), color="gray")
            st.text(file.source.name, width="content")
            key = visit().key("history") + f"_remove_{place}"
            st.button(":primary[Remove]", key=key, on_click=action(self._remove, place), type="tertiary")

    def _add_labels(self, source: Source) -> None:
        self._add(_entry(source, holds_sheet(source), holds_labels=True))

    def _add(self, file: HistoryFile) -> None:
        said = self._said()
        rows = [each for each in self.files if each.kind == "log" and file.kind == "labels"]
        if not self._passes_unaided([*rows, file], said):
            said = _without_answers_about_rows(said)
        self._become((*self.files, file), said)

    def _remove(self, place: int) -> None:
        files = self.files
        self._become((*files[:place], *files[place + 1 :]), self._said())

    def _said(self) -> Request:
        draft, answered = self.draft, visit().answers.get("monitor")
        if draft is None:
            return MonitorRequest()
        return answered.request if answered and answered.file_id.startswith(draft.file_id) else draft.request

    def _passes_unaided(self, files: Sequence[HistoryFile], said: Request) -> bool:
        """Whether new files have no need of what was answered about the rows of earlier ones."""
        unaided = _without_answers_about_rows(said)
        draft, certificate = _draft_of(files, unaided), self._certificate
        if unaided == said:
            return True
        if not (draft and certificate):
            return False
        request = cast(MonitorRequest, draft.request)
        return not isinstance(attempt(lambda: watch(request, open_log(request, certificate, draft.sources))), Concern)

    def _become(self, files: Sequence[HistoryFile], said: Request) -> None:
        # Read once, so that a rerun cannot break off between these changes.
        visitor = visit()
        if self._borrowed:
            visitor.borrowed_log = self._borrowed.file_id
            self._borrowed = None
        visitor.history = tuple(files)
        visitor.renew("history")
        visitor.remove("monitor")
        if draft := _draft_of(files, said):
            visitor.receive(draft)


def _entry(source: Source, is_sheet: bool, holds_labels: bool = False) -> HistoryFile:
    return HistoryFile(source, "sheet" if is_sheet else "labels" if holds_labels else "log")


def _title(files: Sequence[HistoryFile]) -> str:
    return f"The history: {plural(len(files), 'file')}"


def _without_answers_about_rows(request: Request) -> Request:
    return request.revised(dict.fromkeys(_ABOUT_ITS_ROWS))


def _draft_of(files: Sequence[HistoryFile], said: Request) -> Draft | None:
    """Sheets stand alone, unless there are logs for them to label."""
    kind = "log" if any(file.kind == "log" for file in files) else "sheet"
    rows = [file.source for file in files if file.kind == kind]
    labels = tuple(file.source for file in files if file.kind != kind) or None
    if not rows:
        return None
    request = said.revised({"labels": labels} if labels else {"labels": None, "on": None})
    return Draft("monitor", rows[-1], request, Reading.of({"labels": labels}), history=tuple(rows[:-1]))
