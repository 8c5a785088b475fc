import pytest

from selective import InputError
from selective.dashboard.slider import shares, stepped


@pytest.mark.parametrize("text", ["0.07", "0,07", "7", "7%", " 7 % ", "7,0%", ".07", "7e-2"])
def test_a_share_is_read_however_it_is_typed(text):
    assert shares([], 0.5).typed(text) == 0.07


@pytest.mark.parametrize("text", ["70", "0", "-1%", "nan", "inf", "1e999999999999", "seven", "%"])
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(InputError, match="such as 5"):
        shares([], 0.5).typed(text)


def test_a_stepped_slider_takes_the_nearest_stop():
    assert list(map(stepped(range(50, 101), "%").read, ["70", "70%", "0,7"])) == [70] * 3
    assert list(map(stepped([100, 1000, 2500]).read, ["1,000", "2400"])) == [1000, 2500]


def test_1_is_one_percent_in_a_box_and_everything_in_a_link():
    assert (shares([], 1).typed("1"), shares([], 1).read("1")) == (0.01, 1)
