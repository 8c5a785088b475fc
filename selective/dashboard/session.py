"""All that the dashboard remembers of a visitor. Only a deliberate act changes a `Visit`; drawing a page does not."""

import gc
import weakref
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from selective.core.concerns import Concern, concern_of
from selective.core.errors import InputError
from selective.core.guarantee import require_rule
from selective.core.kinds import AnyCertificate
from selective.dashboard.drafts import Draft, HistoryFile, Slot
from selective.dashboard.workspace import Contest, Memo, Stopped, read_draft
from selective.export.certificate_json import MOST_BYTES, from_json
from selective.jobs.certify import Certified
from selective.jobs.request import Settings
from selective.tables.source import Progress, Source

_VISIT = "visit"


class Kept(NamedTuple):
    certificate: AnyCertificate
    # Its rows, for the report and the curve. A loaded certificate comes without.
    certified: Certified[AnyCertificate] | None = None
    is_example: bool = False


@dataclass(eq=False)
class Visit:
    contest: Contest
    # With the visitor's own method, which returns when the data allows it.
    settings: Settings
    # What should take the place of the sidebar's rows, and the question that holds it up.
    waiting: Draft | None = None
    stopped: Stopped | None = None
    # The link was made with the example read in another way, which a link does not carry.
    link_differs: bool = False
    kept: Kept | None = None
    # By the file that each is about. It goes with that file's certificates.
    notes: dict[str, str] = field(default_factory=dict)
    load_error: Concern | None = None
    # The files that the Use pages were given, and each page's answers with the subject that they were given for.
    uploads: dict[Slot, Draft] = field(default_factory=dict)
    answers: dict[Slot, Draft] = field(default_factory=dict)
    # Streamlit's id of each upload that has reached its page.
    handed_over: set[str] = field(default_factory=set)
    # Monitor's files, and the sidebar's log if that has been taken into them or removed.
    history: tuple[HistoryFile, ...] = ()
    borrowed_log: str = ""
    # Each page's own URL parameters, which Streamlit drops on leaving it.
    page: str = ""
    page_values: dict[tuple[str, str], Any] = field(default_factory=dict)
    last_message: str = ""
    # The draft whose form the visitor has asked for, in answer to a question.
    form_wanted: str = ""
    typing_error: tuple[str, str] | None = None
    results: Memo = field(default_factory=Memo)
    pages: dict[str, Any] = field(default_factory=dict)
    # What the controls on screen do.
    actions: set[Callable[[], object]] = field(default_factory=set)
    _generations: Counter[str] = field(default_factory=Counter)

    def submit(self, draft: Draft) -> None:
        if draft.slot == "further":
            asked_about = self.stopped is not None and self.stopped.draft.file_id == draft.file_id
            first = self.waiting if asked_about and self.waiting else self.contest.draft
            draft = first.with_file(draft)
        if draft.slot == "data":
            self.waiting = draft
            self.stopped = None
        else:
            self.answers[draft.slot] = draft

    def discard(self) -> None:
        self.waiting = self.stopped = None

    def want_form(self, token: str) -> None:
        self.form_wanted = token

    def read_waiting(self, progress: Progress) -> None:
        """If it raises a question, the earlier rows stay."""
        assert self.waiting is not None
        found = read_draft(self.waiting, progress)
        if isinstance(found, Stopped):
            self.stopped = found
            return
        self.contest = found
        self.waiting = None
        self.link_differs = False
        self.answers.pop("triage", None)
        # Streamlit's collection after each rerun is off, and a file is too large to wait for the next one.
        gc.collect()

    def receive(self, draft: Draft) -> None:
        """A file for one of the Use pages."""
        self.uploads[draft.slot] = draft
        self.answers.pop(draft.slot, None)

    def remove(self, slot: Slot) -> None:
        self.uploads.pop(slot, None)
        self.answers.pop(slot, None)

    def answered(self, fresh: Draft) -> Draft:
        """Returns the draft with whatever the visitor has said about that same file."""
        earlier = self.answers.get(fresh.slot)
        return earlier if earlier and earlier.file_id == fresh.file_id else fresh

    def keep(self, kept: Kept | None) -> None:
        self.kept = kept
        self.load_error = None

    def load(self, source: Source) -> None:
        try:
            certificate = from_json(source.head(MOST_BYTES + 1))
            require_rule(certificate)
        except InputError as error:
            self.load_error = concern_of(error)
        else:
            self.keep(Kept(certificate))

    def key(self, name: str) -> str:
        """Returns the key of a widget that `renew` can replace with a fresh one."""
        return f"{name}_{self._generations[name]}"

    def renew(self, name: str) -> None:
        self._generations[name] += 1

    def has_renewed(self, name: str) -> bool:
        return self._generations[name] > 0


def visit() -> Visit:
    return st.session_state[_VISIT]


def has_begun() -> bool:
    return _VISIT in st.session_state


def begin(new: Visit) -> None:
    st.session_state[_VISIT] = new


def action(act: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """Streamlit keeps every callback until the visit ends, so one that holds rows must be a weak reference."""
    visit().actions.add(bound := partial(act, *arguments))
    kept = weakref.ref(bound)

    def call() -> None:
        if (on_screen := kept()) is not None:
            on_screen()

    return call


def widget(key: str, default: Any = None) -> Any:
    return st.session_state.get(key, default)


def set_widget(key: str, value: Any) -> None:
    """This is only for showing a value that the visit or the URL holds."""
    st.session_state[key] = value
