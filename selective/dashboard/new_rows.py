"""The file that a Use page holds its certificate against, and the means to say how to read it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from selective.core.concerns import Concern
from selective.core.kinds import AnyCertificate
from selective.core.reading import Columns, Reading
from selective.dashboard import session, widgets
from selective.dashboard.drafts import Draft, Slot
from selective.dashboard.session import action, visit
from selective.dashboard.slider import typed_number
from selective.dashboard.workspace import Workspace, attempt
from selective.jobs.new_rows import is_own_input
from selective.jobs.request import Request
from selective.rules.rule import rule_of, with_rule_columns


def uploaded(slot: Slot, kind: type[Request], label: str, about: str) -> Draft | None:
    widgets.uploader(label, slot, lambda source: visit().receive(Draft(slot, source, kind())), about)
    return visit().uploads.get(slot)


def borrowed(slot: Slot, kind: type[Request], workspace: Workspace, certificate: AnyCertificate) -> Draft | None:
    """The sidebar's file, if it is the visitor's own and is not what the certificate was made from."""
    draft = workspace.draft
    if draft.example or is_own_input(certificate, workspace.dataset):
        return None
    # Only what the visitor said overrules the certificate, as on the command line. Its rule always gives the score.
    given = draft.reading.columns
    reading = Reading(draft.reading.options, with_rule_columns(given, Columns(count=given.count)))
    request = attempt(lambda: kind(reading=reading))
    return None if isinstance(request, Concern) else Draft(slot, draft.source, request, reading, draft.token)


def with_answers(draft: Draft, certificate: AnyCertificate) -> Draft:
    """Answers hold for as long as the rule reads the same columns, so they outlast a change of ε but not of score."""
    return visit().answered(replace(draft, file_id=f"{draft.file_id} {rule_of(certificate).columns}"))


def request_box(
    draft: Draft, keyword: str, box: Callable[..., object], label: str, in_percent: bool = False, **options: Any
) -> None:
    """Draws a box for one of the job's own keywords. An empty box withdraws it."""
    key = f"{keyword}_{draft.token}"

    def change() -> None:
        value = session.widget(key)
        value = typed_number(f"{value}%") if in_percent and value else value
        others = {"date_order": None} if keyword == "date_format" else {}
        visit().submit(draft.revised({keyword: None if value == "" else value} | others))

    if session.widget(key, ...) is ...:
        value = getattr(draft.request, keyword)
        session.set_widget(key, 100 * value if in_percent and value else value)
    box(label, value=None, key=key, placeholder="none", width=170, on_change=action(change), **options)


def audit_box(draft: Draft) -> None:
    about = "If only a random share of the rows called negative is labelled, and all the others: that share."
    limits = {"min_value": 1e-4, "max_value": 100.0, "format": "%g"}
    request_box(draft, "audit_rate", st.number_input, "Audit rate (%)", in_percent=True, help=about, **limits)
