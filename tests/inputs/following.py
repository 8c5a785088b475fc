"""Do what a message advises."""

import shlex

import pytest

from selective import InputError
from selective.core.reading import Reading
from tests.support import read


def asked(content, **columns):
    with pytest.raises(InputError) as raised:
        read(content, **columns)
    return raised.value


def follow(content, remedy, **columns):
    reading = Reading.of(columns).revised(remedy.changes)
    return read(content, vars(reading.options), **vars(reading.columns))


def first_flags(run):
    """Those of the first remedy that a command printed."""
    line = next(line for line in run.err.splitlines() if line.startswith("  ") and ": --" in line)
    return shlex.split(line[line.index(": --") + 2 :].partition(" (without")[0])
