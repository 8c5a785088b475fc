"""The one certificate that the Use pages work on: keeping it, and the card that says what it is."""

from collections.abc import Callable
from typing import Any, Literal

import streamlit as st

from selective.core.kinds import AnyCertificate
from selective.dashboard import url, widgets
from selective.dashboard.drafts import Draft
from selective.dashboard.session import Kept, action, visit
from selective.dashboard.workspace import Workspace
from selective.inputs.dataset import Dataset
from selective.jobs.certify import Certified, Kind
from selective.jobs.request import Settings
from selective.wording import certificates, numbers

_SYMBOLS = {"epsilon": "ε", "delta": "δ"}


def with_its_note(certified: Certified[Kind], draft: Draft) -> Certified[Kind]:
    return certified.with_note(visit().notes.get(draft.file_id))


def use_button(certified: Certified[AnyCertificate], draft: Draft, also: Callable[[], None] = lambda: None) -> None:
    """Draws the button that keeps a result or, once that is kept, the links to its next steps."""
    kept = visit().kept
    if not (kept and kept.certificate == certified.certificate):
        _keep_button(certified, draft, "primary", also)
        return
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.badge("Kept", color="green", icon=":material/check:")
        url.link("save", "Save it")
        url.link("apply", "Apply it")


def _keep_button(
    certified: Certified[AnyCertificate],
    draft: Draft,
    kind: Literal["primary", "tertiary"],
    also: Callable[[], None] = lambda: None,
) -> None:
    def keep() -> None:
        noted = with_its_note(certified, draft)
        visit().keep(Kept(noted.certificate, noted, draft.example is not None))
        also()

    if certified.certificate.certified:
        about = "Save, Apply, Check and Monitor then work on it, whatever you change afterwards."
        st.button("Use this certificate", key="use_certificate", on_click=action(keep), type=kind, help=about)


def in_use(workspace: Workspace, settings: Settings) -> Kept | None:
    """Draws the card, and returns the kept certificate or else Explore's."""
    kept = visit().kept
    with st.container(key="card", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            if kept:
                describe_certificate(kept, "Kept certificate")
                about = "These pages then take Explore's."
                st.button("Let it go", on_click=visit().keep, args=(None,), help=about, type="tertiary")
            elif not workspace.missing:
                certified = with_its_note(workspace.certified(settings), workspace.draft)
                kept = Kept(certified.certificate, certified, workspace.draft.example is not None)
                describe_certificate(kept, "Explore's certificate")
                _keep_button(certified, workspace.draft, "tertiary")
            # A new key closes it once a file has been handed over.
            with st.popover(
                "Load" if kept else "Load a certificate",
                type="tertiary",
                key=f"{visit().key('certificate_upload')}_fold",
            ):
                widgets.uploader("A saved certificate (JSON)", "certificate", visit().load)
        if kept is None:
            st.warning(
                "Your labelled file is gone, since uploads are never saved. Upload it again, or load a certificate."
            )
        elif not kept.certificate.certified:
            st.text(str(kept.certificate))
        elif visit().kept and (differences := _differences(kept, workspace, settings)):
            st.markdown(f":orange[**Explore now has {' and '.join(differences)}.**] This certificate stays as it was.")
    if error := visit().load_error:
        # A result from the certificate above would be taken for the new one's.
        widgets.problem("That certificate cannot be used.", error.text)
        st.button("Go on without it", on_click=action(visit().keep, visit().kept))
        return None
    return kept


def for_new_rows(workspace: Workspace, settings: Settings) -> AnyCertificate | None:
    """Draws the card, and returns the certificate if it has a rule that the visitor's own rows should meet."""
    found = in_use(workspace, settings)
    if found is None or not found.certificate.certified:
        return None
    if found.is_example and not visit().kept:
        st.info(
            "This certificate comes from example data, and says nothing about your model. Upload your labelled scores "
            "in the sidebar, or load a certificate. To try the example's all the same, press **Use this certificate**."
        )
        return None
    return found.certificate


def describe_certificate(kept: Kept, title: str) -> None:
    """One line, with the claim and where it came from folded away."""
    certificate = kept.certificate
    with st.container(key="card_line", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.badge(title, color="green" if certificate.certified else "gray")
        if kept.is_example:
            st.badge("Example data", color="orange")
        if certificate.assumed or certificate.warnings:
            st.badge("With warnings" if certificate.warnings else "With assumptions", color="orange")
        name = certificate.provenance.name if certificate.provenance else "From arrays"
        st.text(f"{name} · {_worded(certificate.settings)}", width="content")
        with st.popover("Details", type="tertiary"):
            st.container(key="claim").text(str(certificate))
            st.text(" ".join([certificates.origin(certificate), *certificates.made(certificate)]))
            widgets.warnings_box("It rests on what was assumed about its file.", certificate.assumed)
            widgets.warnings_box("It was made with a warning.", certificate.warnings)


def _differences(kept: Kept, workspace: Workspace, settings: Settings) -> list[str]:
    own = kept.certificate.settings
    other = {name: value for name, value in settings._asdict().items() if own.get(name, value) != value}
    differences = [_worded(other)] if other else []
    if kept.certified and _rows_of(kept.certified.dataset) != _rows_of(workspace.dataset):
        differences.append("other rows")
    return differences


def _rows_of(dataset: Dataset) -> tuple[object, ...]:
    return dataset.file.sha256, dataset.file.options, dataset.file.model, dataset.columns.outcome


def _worded(settings: dict[str, Any]) -> str:
    targets = [f"{symbol} = {numbers.setting(settings[name])}" for name, symbol in _SYMBOLS.items() if name in settings]
    return ", ".join([*targets, settings["method"]] if "method" in settings else targets)
