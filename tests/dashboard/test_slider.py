import pytest

from selective import InputError
from selective.dashboard.slider import shares, stepped


@pytest.mark.parametrize("text", ["0.07", "0,07", "7%", " 7 % ", "7,0%", ".07", "7e-2"])
def test_a_share_is_read_however_it_is_typed(text):
    assert shares([], 0.5).read(text) == 0.07


@pytest.mark.parametrize("text", ["7", "0", "-1%", "nan", "inf", "1e999999999999", "seven", "%"])
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(InputError, match=r"such as 0\.05 or 5%"):
        shares([], 0.5).read(text)


def test_a_stepped_slider_takes_the_nearest_stop():
    assert list(map(stepped(range(50, 101), "%").read, ["70", "70%", "0,7"])) == [70] * 3
    assert list(map(stepped([100, 1000, 2500]).read, ["1,000", "2400"])) == [1000, 2500]
