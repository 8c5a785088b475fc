"""Drive the dashboard without a browser."""

import io
import re
from itertools import pairwise
from unittest.mock import patch

import pandas as pd
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from selective.dashboard.slider import typed_number
from selective.export.certificate_json import from_json
from selective.jobs.request import Settings
from tests.support import ROOT

# Each launch would spend a second searching the installed packages for components, and the app has none.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None


def open_page(path="explore", upload=None, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.query_params.update(query)
    go(app, path)
    return app if upload is None else send(app, upload)


def go(app, path):
    # AppTest.switch_page knows only pages that are files.
    app._page_hash = calc_hash(path)
    return run(app)


def follow(app, path):
    """As by the top bar, which drops the parameters of the page that is left."""
    app.query_params.clear()
    return go(app, path)


def type_threshold(app, text):
    return run(next(each for each in app.text_input if each.key.startswith("threshold")).set_value(text))


def run(target):
    app = target.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def send(app, content, name="scores.csv", uploader="data"):
    (widget,) = (each for each in app.file_uploader if each.key.startswith(uploader))
    return run(widget.upload(name, content.encode() if isinstance(content, str) else content, "text/csv"))


def labelled(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def texts(app):
    return "\n".join(text.value for text in app.text)


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}


def markdown(app):
    """Everything on the page that Streamlit reads as Markdown."""
    kinds = (app.markdown, app.caption, app.header, app.subheader, app.success, app.info, app.warning, app.error)
    labels = [
        widget.label for kind in (app.button, app.radio, app.selectbox, app.checkbox, app.metric) for widget in kind
    ]
    tables = [table.value.to_csv() for table in app.table]
    return "\n".join([*(element.value for kind in kinds for element in kind), *labels, *tables])


def visit_of(app):
    return app.session_state["visit"]


def workspace_of(app):
    return visit_of(app).contest.own


def click(app, label):
    return run(labelled(app.button, label).click())


def answers(app):
    """The buttons of remedies, by the text that they show."""
    buttons = [each for each in app.main.button if re.search(r"_(question|warning_\d+)_\d", each.key or "")]
    return {re.sub(r"\\(.)", r"\1", each.label).replace("\u2060", ""): each for each in buttons}


def choose(app, title):
    return run(next(button for text, button in answers(app).items() if text.startswith(title)).click())


def asked(app):
    """Whether the page has a question about a file."""
    return any("Question" in each.value or "Not read" in each.value for each in app.main.markdown)


def fill_in(app, **boxes):
    """Set the first form's boxes, which are named by the start of their labels, and submit it."""
    for label, value in boxes.items():
        labelled([*app.main.selectbox, *app.main.text_area], label.replace("_", " ")).set_value(value)
    return click(app, "Read the file")


def show(app, view, control="view"):
    return run(next(each for each in app.main.button_group if each.key.startswith(control)).set_value(view))


def slide(app, name, text):
    """As if typed in a slider's box. AppTest cannot reach a component, so the browser tests do the rest."""
    if name in Settings._fields:
        visit_of(app).settings = visit_of(app).settings._replace(**{name: typed_number(str(text))})
    else:
        app.query_params[name] = str(text)
    return run(app)


def set_epsilon(app, value):
    return slide(app, "epsilon", value)


def keep(app):
    return visit_of(click(app, "Use this certificate")).kept.certificate


def card(app):
    """The claim and the origin on the card, or None."""
    lines = [each.value for each in app.main.text]
    return next(((claim, origin) for claim, origin in pairwise(lines) if origin.startswith("From ")), None)


def downloads(app):
    """What each button on the page would save, by its label."""
    with patch("selective.dashboard.widgets.download") as offered:
        run(app)
    return {call.args[0]: call.args[1] for call in offered.call_args_list}


def saved(app):
    return from_json(downloads(go(app, "save"))["Certificate (JSON)"]())


def answered(app):
    return pd.read_csv(io.BytesIO(downloads(go(app, "apply"))["Answered file"]()))
