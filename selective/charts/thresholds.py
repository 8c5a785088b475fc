"""The data of the main chart."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from selective.charts import style
from selective.charts.axis import Spacing, after_tie, extent, positions, rank_labels
from selective.charts.drawing import Drawing, cut_off, data, for_lesson
from selective.charts.threshold_points import Levels, Points, judge_fdr
from selective.charts.threshold_spec import AT_TESTED, AT_THRESHOLD, JUDGE, PENS, Layout, threshold_spec
from selective.core.arrays import Floats
from selective.core.certificate import Certificate
from selective.core.check import Check
from selective.core.inspection import Bounds, tested_bounds
from selective.core.methods import METHODS
from selective.core.methods.passing import passing_ranges
from selective.diagnostics.profile import Profile
from selective.wording import evidence, numbers

_FEW_ROWS = 20
_MOST_RANGES, _CLICKABLE_RANGES = 400, 50
_NO_DOTS = Bounds(np.empty(0), np.empty(0), np.empty(0, dtype=bool))


class Mark(NamedTuple):
    """A vertical line at a threshold in the user's units."""

    threshold: float
    label: str
    pen: style.Pen = style.THRESHOLD


@dataclass
class _Content:
    """What is drawn over the observed curves. Ranges and spans are oriented, and spans default to the rises."""

    epsilon: float
    marks: list[Mark]
    levels: Levels = field(default_factory=dict)
    # Bounds that hold at single thresholds only, and their legend entry.
    dots: Bounds = _NO_DOTS
    dots_name: str | None = None
    certified: Sequence[tuple[float, float]] = ()
    spans: Sequence[tuple[float, float, str]] | None = None
    least_top: float = 0


class ThresholdChart:
    """Holds what the settings cannot change, so that a new ε or δ costs little."""

    def __init__(self, profile: Profile, spacing: Spacing) -> None:
        self.profile, self.counts, self.spacing = profile, profile.counts, spacing
        self._points = Points(profile, spacing)
        self._labels = rank_labels(self.counts) if spacing == "rank" else []
        self._tested: tuple[Certificate | None, Bounds] = None, _NO_DOTS

    def certificate(self, certificate: Certificate, inspected: float | None = None, full: bool = False) -> Drawing:
        content = _Content(certificate.epsilon, self._own_marks(certificate), least_top=full)
        if inspected is not None and inspected != certificate.threshold:
            content.marks.append(Mark(inspected, f"inspected τ = {self._short(inspected)}", style.UNCERTIFIED))
        if certificate.tested:
            content.dots = self._tested_bounds(certificate)
            content.dots_name = AT_TESTED
            content.certified = [(each, each) for each in content.dots.thresholds[content.dots.passed].tolist()]
        else:
            content.levels = {"Upper bound": certificate.level}
        if METHODS[certificate.method].covers_all_passing:
            content.certified = _widest(passing_ranges(self.counts, certificate.epsilon, certificate.level))
        return self._draw(content, height=215)

    def overview(self, epsilon: float) -> Drawing:
        """The observed curves alone, for a result that has no single threshold."""
        return self._draw(_Content(epsilon, []))

    def comparison(self, certificates: Sequence[Certificate]) -> Drawing:
        chosen = [(each.threshold, each.method) for each in certificates if each.threshold is not None]
        marks = [Mark(threshold, method, PENS[method]) for threshold, method in chosen]
        levels = {each.method: each.level for each in certificates if not each.tested}
        content = _Content(certificates[0].epsilon, marks, levels, spans=[])
        if listed := next((each for each in certificates if each.tested), None):
            content.dots = self._tested_bounds(listed)
            content.dots_name = listed.method
        return self._draw(content)

    def check(self, check: Check) -> Drawing:
        mark = Mark(check.threshold, f"τ = {self._short(check.threshold)}", _pen(check.verdict == "supported"))
        content = _Content(check.epsilon, [mark])
        if self.profile.sample.evidence is None:
            content.levels = {"Upper bound": check.delta, "Lower bound": check.delta}
        elif check.upper is not None:
            ends = np.array([check.lower, check.upper])
            content.dots = Bounds(np.full(2, self.counts.flip(check.threshold)), ends, np.full(2, True))
            content.dots_name = AT_THRESHOLD
            content.least_top = min(1.1 * check.upper, 1)
        return self._draw(content)

    def search_step(self, certificate: Certificate, index: int) -> Drawing:
        step = certificate.steps[index]
        mark = Mark(step.threshold, f"step {index + 1}: {'passes' if step.passed else 'fails'}", _pen(step.passed))
        low, high = self.counts.scores.at_rank(np.array([step.low, step.high]) - 1)
        levels = {"Upper bound": certificate.level}
        spans = [(low, high, "Still in play")]
        drawing = self._draw(_Content(certificate.epsilon, [mark], levels, spans=spans), height=None)
        return for_lesson(drawing.spec, **drawing.datasets)

    def _own_marks(self, certificate: Certificate) -> list[Mark]:
        if certificate.threshold is not None:
            return [Mark(certificate.threshold, f"τ = {self._short(certificate.threshold)}")]
        ended = [step.threshold for step in certificate.steps[-1:]]
        return [Mark(each, f"τ = {self._short(each)}: target not met", style.UNCERTIFIED) for each in ended]

    def _tested_bounds(self, certificate: Certificate) -> Bounds:
        if self._tested[0] is not certificate:
            self._tested = certificate, tested_bounds(self.profile.sample, certificate)
        return self._tested[1]

    def _draw(self, content: _Content, height: int | None = 210) -> Drawing:
        flip, spans = self.counts.flip, content.spans
        if spans is None:
            kinds = ("Rise", "Significant rise")
            spans = [(flip(rise.start), flip(rise.end), kinds[rise.significant]) for rise in self.profile.regions]
        marked = [flip(mark.threshold) for mark in content.marks]
        curve, top = self._curve(content, marked)
        key: list[str | None] = ["Observed FDR", JUDGE] if "judge" in curve.column_names else ["Observed FDR"]
        key += [*content.levels, content.dots_name, "Target ε"]
        if height:
            key.append("Coverage")
        if content.certified:
            key.append("Certified τ")
        key += sorted({kind for _, _, kind in spans})
        layout = Layout(
            self.spacing,
            self.counts.lower_is_better,
            tuple(filter(None, key)),
            tuple(content.levels),
            content.dots_name,
            self._points.dotted,
            height,
            evidence.axis_title(self.profile.sample.evidence),
        )
        datasets = {
            "points": self._points.outline(content.levels),
            "landmarks": self._landmarks(content, marked),
            "curve": curve,
            "target": style.target(content.epsilon, top),
            "marks": self._mark_rows(content.marks, marked),
            "spans": self._span_rows(spans, colour=pa.array([PENS[kind].colour for *_, kind in spans], pa.string())),
            "certified": self._span_rows(content.certified),
        }
        if content.dots_name:
            thresholds, bounds, passed = (part[content.dots.bounds <= top] for part in content.dots)
            datasets["dots"] = data(x=positions(self.counts, self.spacing, thresholds), bound=bounds, passed=passed)
        ends = extent(self.spacing, [*self.profile.outline[[0, -1]], *marked])
        return Drawing(threshold_spec(layout, ends, self._labels), datasets)

    def _short(self, threshold: float) -> str:
        return numbers.for_headline(numbers.short_threshold(threshold, self.counts))

    def _landmarks(self, content: _Content, marked: list[float]) -> pa.Table:
        thresholds, bounds, passed = content.dots
        notes = dict(zip(thresholds.tolist(), map(numbers.percent_up, bounds.tolist()), strict=True))
        ends = [end for span in content.certified[:_CLICKABLE_RANGES] for end in span]
        # Where they overlap, the last one is picked.
        lines = [*thresholds[~passed], *thresholds[passed], *reversed(marked)]
        return self._points.landmarks(ends, lines, content.levels, notes)

    def _curve(self, content: _Content, marked: list[float]) -> tuple[pa.Table, float]:
        """The lines of the upper panel, and that panel's height."""
        values, outline = self.counts.scores.values, self.profile.outline
        # The score at each mark and the one before it, so that the step there is drawn exactly.
        near = np.clip(values.searchsorted(marked) + np.array([[-1], [0]]), 0, len(values) - 1)
        extra = np.setdiff1d(values[near.ravel()], outline)
        places = outline.searchsorted(extra)
        known = self._points.outline(content.levels)
        thresholds = np.insert(outline, places, extra)
        lines = {"fdr": self.profile.sample.fdr(thresholds)}
        for index, added in enumerate(self._points.bounds(extra, content.levels)):
            lines[f"bound{index}"] = np.insert(known[f"full{index}"].to_numpy()[: len(outline)], places, added)
        if (judged := judge_fdr(self.profile, thresholds)) is not None:
            lines["judge"] = judged
        accepted = self.counts.scores.at_least(thresholds)
        at_marks = np.isin(accepted, self.counts.scores.at_least(marked))
        top = max(float(content.least_top), _useful_height(content, lines, accepted, at_marks))
        rows = data(
            x=positions(self.counts, self.spacing, thresholds),
            dot=np.full(len(thresholds), True),
            **{name: cut_off(line, top) for name, line in lines.items()},
        )
        return self._points.to_right_edge(rows), top

    def _mark_rows(self, marks: Sequence[Mark], oriented: list[float]) -> pa.Table:
        return data(
            x=positions(self.counts, self.spacing, np.array(oriented, dtype=float)),
            label=np.array([mark.label for mark in marks], dtype=str),
            colour=np.array([mark.pen.colour for mark in marks], dtype=str),
            dash=np.array([mark.pen.dash[0] for mark in marks], dtype=float),
            gap=np.array([mark.pen.dash[1] for mark in marks], dtype=float),
            row=np.arange(len(marks), dtype=float),
        )

    def _span_rows(self, spans: Sequence[tuple[float, float] | tuple[float, float, str]], **more: Any) -> pa.Table:
        starts, ends = (np.array([span[side] for span in spans], dtype=float) for side in (0, 1))
        # By rank, a span runs to the end of its last tie.
        ends = ends if self.spacing == "linear" else after_tie(self.counts, ends)
        return data(x=positions(self.counts, self.spacing, starts), x2=ends, **more)


def _pen(passed: bool) -> style.Pen:
    return style.THRESHOLD if passed else style.UNCERTIFIED


def _useful_height(content: _Content, lines: dict[str, Floats], accepted: Any, at_marks: Any) -> float:
    """The panel shows ε and the well-supported curve, but not the climb to 1 over the last few rows."""
    rows, epsilon = accepted[0], content.epsilon
    observed = np.nan_to_num(np.fmax(lines["fdr"], lines.get("judge", 0)))
    supported = observed[accepted >= min(rows, max(_FEW_ROWS, rows / 200))].max()
    marked = observed[at_marks & (accepted >= _FEW_ROWS)].max(initial=0)
    lowest = np.nanmin(lines.get("bound0", content.dots.bounds if content.dots_name else lines["fdr"]))
    wanted = max(1.15 * supported, 1.6 * epsilon, 1.3 * lowest)
    return float(min(wanted, max(5 * epsilon, 2 * lowest, 1.3 * marked), 1))


def _widest(ranges: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Dropping slivers, unlike closing gaps, never marks a threshold that is not certified."""
    return [*ranges[:1], *sorted(ranges[1:], key=lambda span: span[0] - span[1])[:_MOST_RANGES]]
