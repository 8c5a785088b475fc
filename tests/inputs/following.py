"""Do what a message advises."""

import pytest

from selective import InputError
from selective.core.reading import Columns, FileOptions
from tests.support import read


def asked(content, **columns):
    with pytest.raises(InputError) as raised:
        read(content, **columns)
    return raised.value


def follow(content, remedy, **columns):
    return read(content, vars(remedy.options(FileOptions())), **vars(remedy.columns(Columns(**columns))))
