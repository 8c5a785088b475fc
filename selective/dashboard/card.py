"""The one certificate that the Use pages work on: keeping it, and the card that says what it is."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from selective.core.kinds import AnyCertificate
from selective.dashboard import url, widgets
from selective.dashboard.drafts import Draft
from selective.dashboard.session import Kept, action, visit
from selective.dashboard.workspace import Workspace
from selective.inputs.dataset import Dataset
from selective.jobs.certify import Certified
from selective.jobs.request import Settings
from selective.wording import certificates

_SYMBOLS = {"epsilon": "ε = {:g}", "delta": "δ = {:g}", "method": "{}"}


def use_button(certified: Certified[AnyCertificate], draft: Draft, also: Callable[[], None] = lambda: None) -> None:
    """Beside a result. Once it is the kept one, the ways on take the button's place."""
    if not certified.certificate.certified:
        return

    def keep() -> None:
        visit().keep(Kept(certified.certificate, certified, draft.example is not None))
        also()

    kept = visit().kept
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if kept and kept.certificate == certified.certificate:
            st.badge("Kept", color="green", icon=":material/check:")
            url.link("save", "Save it")
            url.link("apply", "Apply it")
        else:
            about = "Save, Apply, Check and Monitor then work on it, whatever you change afterwards."
            st.button("Use this certificate", key="use_certificate", on_click=action(keep), type="primary", help=about)


def in_use(workspace: Workspace, settings: Settings) -> Kept | None:
    """Draws the card, and returns the kept certificate or else Explore's."""
    kept = visit().kept
    with st.container(border=True, key="card", gap="xsmall"):
        if kept:
            _kept_card(kept, workspace, settings)
        elif workspace.missing:
            st.warning(
                "Your labelled file is gone, since uploads are never saved. Upload it again, or load a certificate."
            )
        else:
            certified = workspace.certified(settings)
            kept = Kept(certified.certificate, certified, workspace.draft.example is not None)
            describe_certificate(kept, "Explore's certificate")
            with st.container(horizontal=True, vertical_alignment="center"):
                use_button(certified, workspace.draft)
                st.caption("None is kept, so this one follows the sidebar.", width="content")
        with st.expander("Load a saved certificate", expanded=kept is None):
            widgets.uploader("Certificate (JSON)", "certificate", visit().load)
    if error := visit().load_error:
        # A result from the certificate above would be taken for the new one's.
        widgets.problem("That certificate cannot be used.", error.text)
        st.button("Go on without it", on_click=action(visit().keep, visit().kept))
        return None
    return kept


def for_new_rows(workspace: Workspace, settings: Settings) -> AnyCertificate | None:
    """As `in_use`, if it has a rule that the visitor's own rows should meet."""
    found = in_use(workspace, settings)
    if found is None or not found.certificate.certified:
        return None
    if found.is_example and not visit().kept:
        st.warning(
            "**This certificate comes from example data**, and says nothing about your model. Upload your labelled "
            "scores in the sidebar, or load a certificate. To try the example's all the same, use it."
        )
        return None
    return found.certificate


def describe_certificate(kept: Kept, title: str) -> None:
    certificate = kept.certificate
    with st.container(horizontal=True, vertical_alignment="center"):
        st.badge(title, color="green" if certificate.certified else "red")
        if kept.is_example:
            st.badge("Example data", color="orange")
    st.container(key="claim").text(str(certificate))
    origin = f"{certificates.origin(certificate)} {_worded(certificate.settings)}."
    st.text(" ".join([origin, *certificates.made(certificate)]))
    widgets.warnings_box("It rests on what was assumed about its file.", certificate.assumed)
    widgets.warnings_box("It was made with a warning.", certificate.warnings)


def _kept_card(kept: Kept, workspace: Workspace, settings: Settings) -> None:
    describe_certificate(kept, "Kept certificate")
    own = kept.certificate.settings
    other = {name: value for name, value in settings._asdict().items() if own.get(name, value) != value}
    differences = [_worded(other)] if other else []
    if kept.certified and _rows_of(kept.certified.dataset) != _rows_of(workspace.dataset):
        differences.append("other rows")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Let it go", on_click=visit().keep, args=(None,), help="These pages then take Explore's.")
        if differences:
            st.caption(f":orange[The sidebar now has {' and '.join(differences)}.] This certificate stays as it was.")


def _rows_of(dataset: Dataset) -> tuple[object, ...]:
    return dataset.file.sha256, dataset.file.options, dataset.file.model, dataset.columns.outcome


def _worded(settings: dict[str, Any]) -> str:
    return ", ".join(_SYMBOLS[name].format(value) for name, value in settings.items() if name in _SYMBOLS)
