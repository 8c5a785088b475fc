"""A slider that reruns the page while it is dragged, with a box for exact values. slider.js is its other half."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from selective.core.errors import InputError
from selective.dashboard import session, url
from selective.dashboard.session import visit
from selective.wording import numbers

_SCRIPT = Path(__file__).with_name("slider.js").read_text("utf-8")
_MARKUP = """<div class="live-slider">
    <span></span><input type="range"><input type="text"><small role="alert"></small>
</div>"""
SMALLEST = 1e-12


class Scale(NamedTuple):
    stops: Sequence[Any]
    # How a value is written, and what typed text means. `read` raises InputError for text that means nothing.
    written: Callable[[Any], str]
    read: Callable[[str], Any]
    is_percentage: bool = False

    def typed(self, text: str) -> Any:
        """In a box that shows percentages, 30 is 30%. In a link a share is a fraction, and 1 is all."""
        is_bare = self.is_percentage and "%" not in text and typed_number(text) >= 1
        return self.read(f"{text}%" if is_bare else text)


def shares(stops: Sequence[float], largest: float, smallest: float = SMALLEST) -> Scale:
    """The box takes any share up to `largest`, as 7, 7%, 0.07 or 0,07."""

    def read(text: str) -> float:
        value = typed_number(text)
        if not smallest <= value <= largest:
            raise InputError(f"Type a percentage above 0 and up to {numbers.setting(largest)}, such as 5.")
        return value

    return Scale(stops, numbers.setting, read, is_percentage=True)


def stepped(stops: Sequence[int], unit: str = "", between: bool = False) -> Scale:
    """The box takes the nearest stop, or with `between` the nearest whole number. With the unit %, 0.7 is 70."""

    def read(text: str) -> int:
        value = typed_number(text.replace(",", "") if re.fullmatch(r"[1-9]\d*,\d{3}", text.strip()) else text)
        if unit == "%" and ("%" in text or value < 1):
            value = round(100 * value, 9)
        if not stops[0] <= value <= stops[-1]:
            raise InputError(f"Type a number from {stops[0]:,}{unit} to {stops[-1]:,}{unit}.")
        return round(value) if between else min(stops, key=lambda stop: abs(stop - value))

    return Scale(stops, lambda stop: f"{stop:,}{unit}", read)


def typed_number(text: str) -> float:
    """Returns NaN for text that is no number. A percentage is divided exactly, so that 7% is 0.07."""
    text = text.strip()
    # 1,234 may be a thousand.
    if not re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    try:
        return float(Decimal(text.removesuffix("%").strip()).scaleb(-2 if text.endswith("%") else 0))
    except (InvalidOperation, ArithmeticError, ValueError):
        return math.nan


def slider(
    name: str,
    label: str,
    scale: Scale,
    value: Any,
    change: Callable[[Any], object],
    about: str = "",
    disabled: bool = False,
) -> None:
    """Shows `value`, and hands a new one to `change` before the page is drawn again. No stops: a box alone."""
    key = f"{name}_slider"

    def receive() -> None:
        message = session.widget(key)["message"]
        visit().last_message = re.sub(r"\W", "", str(message["id"]))
        visit().typing_error = None
        try:
            if "stop" in message:
                change(scale.stops[message["stop"]])
            # A slider's emptied box goes back to the value.
            elif message["text"].strip() or not scale.stops:
                change(scale.typed(message["text"]))
        except InputError as error:
            visit().typing_error = name, str(error)

    error = visit().typing_error
    data = {
        "name": name,
        "label": label,
        "about": about,
        "texts": list(map(scale.written, scale.stops)),
        "place": max(0, bisect_right(scale.stops, value) - 1),
        "text": scale.written(value),
        "error": error[1] if error and error[0] == name else "",
        "disabled": disabled,
        "heard": visit().last_message,
    }
    component = st.components.v2.component("selective_slider", html=_MARKUP, js=_SCRIPT, isolate_styles=False)
    component(key=key, data=data, on_message_change=receive)


def linked_slider(name: str, label: str, scale: Scale, default: Any, **options: Any) -> Any:
    """One whose value is in the URL as `name`."""
    value = url.remembered(name, scale.read, default)
    slider(name, label, scale, value, lambda new: url.remember(name, new, default), **options)
    return value


def mark_drawn() -> None:
    """Tells the sliders that the page is drawn, so that they may send their next value."""
    st.html(f'<span data-drawn="{visit().last_message}"></span>')
