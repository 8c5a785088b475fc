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


def upload(page: Page, path: Path) -> None:
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
    page.locator(".st-key-reading_sentence").get_by_text(path.name).wait_for(timeout=LONG_WAIT_MS)
    settle(page)


def go_to(page: Page, section: str, name: str) -> None:
    """By the menu along the top."""
    page.get_by_test_id("stHeader").get_by_text(section, exact=True).click()
    page.get_by_role("menuitem", name=name, exact=True).click()
    settle(page)
