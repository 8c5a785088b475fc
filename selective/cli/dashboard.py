"""Open the dashboard in a browser."""

import argparse
import runpy
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from selective.cli.output import OK
from selective.core.errors import InputError
from selective.tables.limits import require_bytes
from selective.tables.source import Source

# Streamlit finds its settings and theme in the .streamlit folder beside this script.
_SCRIPT = Path(__file__).parent.parent / "dashboard" / "launch" / "start.py"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="open this file for every visitor")
    parser.add_argument("--port", type=int, metavar="N", help="8501, or the next free one")
    parser.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="where to listen (127.0.0.1)")
    about = "a further name that visitors reach it by, as through a proxy"
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=about)
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(options: argparse.Namespace) -> int:
    further = list(map(_host_name, options.allow_host))
    command = ["run", str(_SCRIPT), f"--server.address={options.host}", "--browser.gatherUsageStats=false"]
    command += [f"--server.allowedHosts={name}" for name in _allowed_hosts(options.host, further)]
    if options.port is not None:
        if not 0 < options.port < 2**16:
            raise InputError(f"The port must be from 1 to 65535, not {options.port}.")
        command.append(f"--server.port={options.port}")
    if options.no_browser:
        command.append("--server.headless=true")
    if options.file:
        require_bytes(Source(options.file.name, options.file).size)
        command += ["--", str(options.file.resolve())]
    # In this process, so that stopping the command stops the server.
    sys.argv = ["streamlit", *command]
    runpy.run_module("streamlit", run_name="__main__")
    return OK


def _host_name(given: str) -> str:
    """Only the name is compared, so a scheme, a port or a path around it is dropped."""
    with suppress(ValueError):
        return str(ip_address(given))
    with suppress(ValueError):
        if name := urlsplit(given if "//" in given else f"//{given}").hostname:
            return name
    raise InputError(f"--allow-host needs a name, such as selective.example.org, not {given!r}.")


def _allowed_hosts(address: str, further: list[str]) -> list[str]:
    """On every address, it cannot know its own names unless it is told them."""
    own = [address] if address not in ("0.0.0.0", "::") else [] if further else ["*"]
    return list(dict.fromkeys(["localhost", "127.0.0.1", "::1", *own, *further]))
