import os
import signal
import subprocess
import sys

import pytest

from selective import InputError
from selective.export.files import replacing
from tests.support import ROOT

EXAMPLE = ROOT / "data" / "calibrated.csv"
pytestmark = pytest.mark.skipif(os.name != "posix", reason="permissions, links and signals differ")


def replace(path):
    with replacing(path) as file:
        file.write(b"new")


def test_a_private_file_is_private_throughout(write, tmp_path):
    (path := write("old")).chmod(0o600)
    with replacing(path):
        assert {each.stat().st_mode & 0o777 for each in tmp_path.iterdir()} == {0o600}
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_link_is_written_through(write, tmp_path):
    (link := tmp_path / "link.csv").symlink_to(target := write("old"))
    replace(link)
    assert (link.is_symlink(), target.read_text()) == (True, "new")


def test_a_read_only_file_is_left_alone(write):
    (path := write("old")).chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        replace(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize("name", ["scores.csv/below", "no/folder", "x" * 300, "loop"])
def test_a_path_that_cannot_be_written_gets_a_message(write, tmp_path, name):
    write("a file")
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(InputError, match="Cannot write"):
        replace(tmp_path / name)
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.slow
def test_termination_leaves_the_old_file_and_no_part(write, tmp_path):
    code = """if True:
        import pathlib, signal, sys
        from selective.export.files import replacing
        from selective.cli.output import writing_files
        with writing_files(), replacing(pathlib.Path(sys.argv[1])) as file:
            signal.raise_signal(signal.SIGTERM)
    """
    path = write("old")
    assert subprocess.run([sys.executable, "-c", code, path], cwd=ROOT).returncode == -signal.SIGTERM
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_two_outputs_cannot_share_a_name(cli, tmp_path):
    run = cli("certify", EXAMPLE, "--report", tmp_path / "x", "--curve", tmp_path / "sub" / ".." / "x")
    assert (run.status, "two outputs" in run.err, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "selective", "certify", EXAMPLE]
    run = subprocess.run(command, cwd=ROOT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, b"Error" in run.stderr) == (141, False)
