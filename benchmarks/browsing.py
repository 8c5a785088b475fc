"""Start a dashboard and drive it in Chromium. The browser tests use this too."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parent.parent
LONG_WAIT_MS = 180_000
_QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"


class Server(NamedTuple):
    address: str
    pid: int


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET.split())


def dashboard(*arguments: str) -> AbstractContextManager[Server]:
    return serve(["selective", "dashboard", *arguments, "--no-browser", "--port"], ROOT)


@contextmanager
def serve(module_command: list[str], folder: Path) -> Iterator[Server]:
    """Run `python -m COMMAND PORT` on a free local port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [sys.executable, "-m", *module_command, str(port)], cwd=folder, stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(600):
            with socket.socket() as client:
                if process.poll() is not None or client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


def settle(page: Page) -> None:
    """Wait for the script to finish and its charts to be drawn."""
    for _ in range(2):
        page.wait_for_timeout(400)
        page.locator("[data-test-script-state=notRunning]").wait_for(timeout=LONG_WAIT_MS)
        # Streamlit fetches the code of each kind of element when it first meets one.
        page.get_by_test_id("stSkeleton").first.wait_for(state="detached", timeout=LONG_WAIT_MS)


def upload(page: Page, path: Path) -> None:
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
    page.locator(".st-key-file_name").get_by_text(path.name).wait_for(timeout=LONG_WAIT_MS)
    settle(page)


def go_to(page: Page, name: str, menu: str = "") -> None:
    """By the bar along the top."""
    page.get_by_test_id("stHeader").get_by_text(menu or name, exact=True).locator("visible=true").first.click()
    if menu:
        page.get_by_role("menuitem", name=name, exact=True).click()
    settle(page)


def choose_method(page: Page, method: str) -> None:
    option = page.locator(".st-key-method label").filter(has_text=method)
    if not option.is_visible():
        page.get_by_test_id("stSidebar").get_by_text("Method:").click()
    option.click()
    settle(page)


def wait_for_frames(page: Page) -> None:
    """Until Explore can follow both sliders without the server."""
    ready = "['epsilon', 'delta', null].map(name => window.selectiveFrames?.(name, 0)).every(Boolean)"
    page.wait_for_function(ready, timeout=LONG_WAIT_MS, polling=200)
    settle(page)
