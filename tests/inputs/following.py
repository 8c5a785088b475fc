"""Do what a message advises."""

import pytest

from selective import InputError
from selective.inputs.columns import Columns
from selective.tables.source import FileOptions
from tests.support import read


def asked(content, **columns):
    with pytest.raises(InputError) as raised:
        read(content, **columns)
    return raised.value


def follow(content, remedy, **columns):
    return read(content, vars(remedy.options(FileOptions())), **vars(remedy.columns(Columns(**columns))))
