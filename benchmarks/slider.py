"""From a move of the ε or δ slider to the redrawn chart, in Chromium: python -m benchmarks.slider"""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil
from numpy.typing import NDArray
from playwright.sync_api import Browser, Page

from benchmarks.browsing import (
    LONG_WAIT_MS,
    Server,
    choose_method,
    chromium,
    dashboard,
    go_to,
    serve,
    settle,
    upload,
    wait_for_frames,
)
from benchmarks.common import calibrated_rows, write_csv
from selective.core.methods import METHODS

MOVES, DRAGS = 21, 11
_BARE_APP = "import streamlit as st\nst.text(f\"value {st.slider('Target FDR', 0, 20, 10)}\")\n"
# From the pointer's event to the frame after the first change: a repaint of the chart, or else the new text.
_WATCH = """chart => {
    window.timing = {};
    const changed = (timing = window.timing) => requestAnimationFrame(() => { timing.end ??= performance.now(); });
    document.addEventListener("pointerup", () => { window.timing = {start: performance.now()}; }, true);
    if (chart) {
        const clear = CanvasRenderingContext2D.prototype.clearRect;
        CanvasRenderingContext2D.prototype.clearRect = function (...area) {
            if (this.canvas.classList.contains("marks")) changed();
            return clear.apply(this, area);
        };
    } else {
        const text = document.querySelector("[data-testid=stText]");
        new MutationObserver(() => changed()).observe(text, {subtree: true, characterData: true, childList: true});
    }
}"""


class Cost(NamedTuple):
    """Medians of one move. On a busy machine only the CPU times mean much; they run to the end of the rerun."""

    ms: float
    server_cpu_ms: float
    browser_cpu_ms: float

    def __str__(self) -> str:
        return f"{self.ms:.0f} ms (CPU: server {self.server_cpu_ms:.0f} ms, browser {self.browser_cpu_ms:.0f} ms)"


def cost(page: Page, server: Server) -> Cost:
    """Of the bare app, from releasing its slider."""
    page.evaluate(_WATCH, False)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms() -> NDArray[np.float64]:
        metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
        return 1000 * np.array([sum(psutil.Process(server.pid).cpu_times()[:2]), metrics["TaskDuration"]])

    slider, moves = page.get_by_test_id("stSlider").first, []
    for move in range(MOVES):
        track, thumb = slider.bounding_box(), slider.get_by_role("slider").locator("../..").bounding_box()
        assert track and thumb
        height = thumb["y"] + thumb["height"] / 2
        page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
        page.mouse.down()
        page.mouse.move(track["x"] + track["width"] * (0.25 + 0.05 * (move * 3 % 11)), height, steps=3)
        before = cpu_ms()
        page.mouse.up()
        page.wait_for_timeout(600)
        settle(page)
        moves.append([page.evaluate("window.timing.end - window.timing.start"), *(cpu_ms() - before)])
    return Cost(*np.median(moves, axis=0))


def while_dragging(page: Page, name: str) -> float:
    """The median time from a pointer move to the frame after the chart's first repaint, with the pointer held down."""
    wait_for_frames(page)
    page.evaluate(_WATCH.replace("pointerup", "pointermove"), True)
    track = page.get_by_role("slider", name=name).bounding_box()
    assert track
    height, times = track["y"] + track["height"] / 2, []
    page.mouse.move(track["x"] + track["width"] / 2, height)
    page.mouse.down()
    for move in range(DRAGS):
        # The server repaints too once the thumb rests. That must be over, or it would be taken for the next move's.
        page.wait_for_function("!selectiveLine.inFlight && !selectiveLine.waiting.size")
        settle(page)
        page.mouse.move(track["x"] + track["width"] * (0.2 + 0.07 * (move * 3 % 11)), height)
        times.append(page.wait_for_function("window.timing.end - window.timing.start", polling=100).json_value())
    page.mouse.up()
    return float(np.median(times))


def report(page: Page, title: str, bare: Cost) -> None:
    epsilon, delta = while_dragging(page, "Most wrong answers"), while_dragging(page, "Chance of failure")
    print(f"{title}: ε {epsilon:.0f} ms = {epsilon / bare.ms:.2f} ×; δ {delta:.0f} ms = {delta / bare.ms:.2f} ×")


def upload_weighted(page: Page, path: Path, rows: int) -> None:
    """With a different weight on every row, which is the costliest case."""
    scores, correct = calibrated_rows(rows)
    weights = np.random.default_rng(1).uniform(1, 5, rows)
    pd.DataFrame({"score": scores, "correct": correct.astype(int), "w": weights}).to_csv(path, index=False)
    upload(page, path)
    page.get_by_role("link", name="See rows or change columns").click()
    page.get_by_text("How the rows were collected and graded").click()
    settle(page)
    # Scrolling closes an open list.
    (weight := page.get_by_role("combobox", name="Column with each row's weight")).scroll_into_view_if_needed()
    settle(page)
    weight.click()
    page.get_by_role("option", name="w", exact=True).click()
    page.get_by_role("button", name="Read the file").first.click()
    page.locator(".st-key-file_in_use").get_by_text("'w'").wait_for()
    go_to(page, "Explore")
    page.locator("canvas.marks").wait_for()
    settle(page)


def visit(browser: Browser, address: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(LONG_WAIT_MS)
    page.goto(address)
    page.get_by_role("slider").first.wait_for()
    settle(page)
    return page


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        (folder / "bare.py").write_text(_BARE_APP)
        private = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
        with serve(["streamlit", "run", "bare.py", *private, "--server.port"], folder) as server:
            bare = cost(page := visit(browser, server.address), server)
            page.close()
        print(f"one slider and no chart: {bare}")
        with dashboard() as server:
            for rows in (10**4, 10**7):
                page = visit(browser, server.address)
                upload(page, write_csv(folder / f"{rows}.csv", rows))
                for method in METHODS:
                    choose_method(page, method)
                    report(page, f"Explore, {rows:,} rows, {method}", bare)
                page.close()
            upload_weighted(page := visit(browser, server.address), folder / "weighted.csv", 10**6)
            report(page, "Explore, 1,000,000 weighted rows, walk", bare)


if __name__ == "__main__":
    main()
