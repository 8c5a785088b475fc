"""Five visitors at once, each with their own million rows: python -m benchmarks.visitors"""

import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page

import selective
from benchmarks.browsing import LONG_WAIT_MS, chromium, dashboard, go_to, settle, upload
from benchmarks.common import write_csv
from benchmarks.slider import visit

VISITORS = 5
# Streamlit keeps a disconnected visitor's session for two minutes, in case they return.
_SESSION_SECONDS = 130
_LATER_ROUNDS = 3


def upload_together(pages: list[Page], files: list[Path]) -> None:
    expected = [f"wrong of {selective.certify_file(path).accepted:,} answered" for path in files]
    for page, path in zip(pages, files, strict=True):
        page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
    for page, own in zip(pages, expected, strict=True):
        page.get_by_text(own).wait_for(timeout=LONG_WAIT_MS)
        settle(page)
        assert [text for text in expected if text in page.inner_text("body")] == [own]


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser, dashboard() as server:
        files = [write_csv(Path(name) / f"visitor{seed}.csv", 10**6, seed) for seed in range(VISITORS)]

        def report(moment: str) -> None:
            print(f"{moment}: {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB")

        pages = [visit(browser, server.address) for _ in files]
        report("five visitors on the example")
        upload_together(pages, files)
        report("each sees only their own file's result")
        for shift in range(1, VISITORS):
            upload_together(pages, files[shift:] + files[:shift])
            report(f"each has replaced it with another large file, time {shift}")
        for page in pages:
            upload(page, write_csv(Path(name) / "small.csv", 1000))
        report("each has replaced it with a small file")
        upload_together(pages, files)
        for page in pages:
            go_to(page, "Save", "Use")
            page.close()
        for number in range(1, _LATER_ROUNDS + 1):
            time.sleep(_SESSION_SECONDS)
            pages = [visit(browser, server.address) for _ in files]
            upload_together(pages, files)
            for page in pages:
                page.close()
            report(f"five more have come and gone, round {number}")


if __name__ == "__main__":
    main()
