"""The live sliders, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

import selective
from benchmarks.browsing import choose_method, go_to, settle, wait_for_frames
from tests.support import ROOT

expect.set_options(timeout=30_000)
EXAMPLE = ROOT / "data" / "confident_errors.csv"


def slider(page, name="Most wrong"):
    return page.get_by_role("slider", name=name)


def box(page, name="Most wrong"):
    return page.get_by_role("textbox", name=name)


def picture(page):
    return page.locator("canvas.marks").first.evaluate("canvas => canvas.toDataURL()")


def sentence(page):
    return page.get_by_test_id("stMain").locator("h3").locator("visible=true").first


def drag(page, control, places):
    """Yields at each place, with the pointer still down."""
    track = control.bounding_box()
    page.mouse.move(track["x"] + track["width"] / 2, height := track["y"] + track["height"] / 2)
    page.mouse.down()
    for place in places:
        page.mouse.move(track["x"] + place * track["width"], height)
        yield
    page.mouse.up()


@pytest.mark.parametrize(
    ("name", "label", "other"), [("epsilon", "Most wrong", "delta"), ("delta", "Chance of", "epsilon")]
)
def test_a_frame_needs_no_server_and_is_the_librarys_own_result(page, name, label, other):
    wait_for_frames(page)
    box(page, "Chance of" if other == "delta" else "Most wrong").fill("6")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(f"{other}=0.06"))
    settle(page)
    wait_for_frames(page)
    page.context.set_offline(True)
    pictures = set()
    for _ in drag(page, slider(page, label), [0.42, 0.7, 0.9]):
        page.wait_for_timeout(500)
        shown = page.locator(".previewing .frame").inner_text()
        value = float(box(page, label).input_value().strip("%")) / 100
        expected = selective.certify_file(EXAMPLE, **{name: value, other: 0.06})
        assert f"{expected.errors} wrong of {expected.accepted:,} answered" in shown
        pictures.add(picture(page))
    assert len(pictures) == 3


@pytest.mark.parametrize(
    ("path", "name"),
    [("groups", "Most wrong"), ("learn-abstain", "Lowest score"), ("triage?example=fraud", "Positives missed")],
)
def test_any_other_slider_redraws_while_it_is_held(page, address, path, name):
    page.goto(f"{address}/{path}")
    page.locator("canvas.marks").first.wait_for()
    settle(page)
    pictures = set()
    for _ in drag(page, slider(page, name), [0.3, 0.7]):
        settle(page)
        pictures.add(picture(page))
    assert len(pictures) == 2


def test_after_a_burst_of_keys_everything_agrees_and_focus_stays(page):
    for key in ["ArrowRight"] * 7 + ["ArrowLeft"] * 2:
        slider(page).press(key)
    expect(page).to_have_url(re.compile("epsilon=0.1$"))
    settle(page)
    expect(sentence(page)).to_contain_text("at most 10%")
    expect(slider(page)).to_be_focused()
    assert (box(page).input_value(), slider(page).get_attribute("aria-valuetext")) == ("10%", "10%")


def test_the_thumb_stays_when_the_page_ends_before_the_slider_hears_back(page):
    settle(page)
    shown = slider(page).evaluate("""async range => {
        range.stepUp();
        range.dispatchEvent(new Event("input"));
        range.dispatchEvent(new Event("pointerup"));
        document.querySelector("[data-drawn]").dataset.drawn = selectiveLine.inFlight.id;
        await Promise.resolve();
        return range.getAttribute("aria-valuetext");
    }""")
    assert shown == "6%"
    expect(sentence(page)).to_contain_text("at most 6%")


@pytest.mark.parametrize("on_save", [False, True])
def test_a_download_straight_after_typing_has_the_typed_value(page, on_save):
    if on_save:
        go_to(page, "Save", "Use")
    for text, epsilon in (("0,07", 0.07), ("12.5%", 0.125)):
        box(page).fill(text)
        with page.expect_download() as started:
            page.get_by_test_id("stDownloadButton").get_by_role("button", name="Certificate").click()
        assert json.loads(started.value.path().read_text())["epsilon"] == epsilon
        assert f"eps{epsilon}-delta0.05" in started.value.suggested_filename


def test_a_note_goes_with_later_settings_and_a_refused_value_downloads_nothing(page):
    go_to(page, "Save", "Use")
    started = []
    page.on("download", lambda download: started.append(download))
    page.get_by_role("textbox", name="A note").fill("model v2")
    box(page).fill("seven")
    button = page.get_by_role("button", name="Certificate (JSON)")
    # In one step, so that the server cannot answer in between.
    button.evaluate("button => { document.activeElement.blur(); button.click(); }")
    expect(page.get_by_text("such as 5")).to_be_visible()
    settle(page)
    assert not started
    box(page).fill("7")
    with page.expect_download() as download:
        button.click()
    saved = json.loads(download.value.path().read_text())
    assert (saved["epsilon"], saved["note"]) == (0.07, "model v2")


def test_so_has_the_note_and_a_certificate_that_is_kept_straight_after_typing(page):
    box(page).fill("7")
    page.get_by_role("button", name="Use this certificate").click()
    page.get_by_role("link", name="Save it").click()
    page.get_by_role("textbox", name="A note").fill("model v2")
    with page.expect_download() as started:
        page.get_by_role("button", name="Certificate (JSON)").click()
    saved = json.loads(started.value.path().read_text())
    assert (saved["epsilon"], saved["note"]) == (0.07, "model v2")


def test_a_click_after_typing_presses_the_button_that_was_clicked(page, address, write):
    page.goto(f"{address}/compare?view=candidates")
    for name in ("first.csv", "second.csv"):
        page.get_by_test_id("stMain").locator("input[type=file]").first.set_input_files(
            write(EXAMPLE.read_text(), name)
        )
        expect(page.get_by_test_id("stText").get_by_text(name, exact=True)).to_be_visible()
        settle(page)
    box(page).fill("7")
    page.get_by_role("button", name="Remove", exact=True).last.click()
    expect(page.get_by_role("button", name="Remove", exact=True)).to_have_count(1)
    settle(page)
    expect(page.get_by_test_id("stText").get_by_text("first.csv", exact=True)).to_be_visible()
    expect(page).to_have_url(re.compile("epsilon=0.07"))


def test_a_typed_value_applies_on_a_click_on_the_chart(page):
    box(page).fill("30")
    page.locator("canvas.marks").first.click(position={"x": 300, "y": 150})
    expect(sentence(page)).to_contain_text("at most 30%")


def test_settings_outlast_links_and_back_and_leave_no_history(page):
    entries = page.evaluate("history.length")
    box(page).fill("0.123456")
    go_to(page, "Groups")
    expect(page).to_have_url(re.compile(r"groups\?epsilon=0.123456"))
    expect(box(page)).to_have_value("12.3456%")
    assert box(page).evaluate("box => box.scrollWidth <= box.clientWidth")

    choose_method(page, "uniform")
    slider(page).press("ArrowRight")
    for text in ("", "seven"):
        box(page).fill(text)
        box(page).press("Enter")
        expect(box(page)).to_have_value("15%")
    expect(page.get_by_text("such as 5")).to_be_visible()
    box(page).fill("15")
    expect(page.get_by_text("such as 5")).to_have_count(0)
    box(page).press("Enter")
    settle(page)
    assert page.evaluate("history.length") == entries + 1

    page.go_back()
    expect(page.get_by_text("by uniform, with").first).to_be_visible()
    expect(page).to_have_url(re.compile(r"\d/\?(?=.*epsilon=0.15)(?=.*method=uniform)"))


def test_a_students_link_gives_the_teachers_picture_or_says_that_it_cannot(page, browser):
    def student_sees():
        with browser.new_context(viewport=page.viewport_size) as context:
            student = context.new_page()
            student.goto(page.url)
            student.locator("canvas.marks").first.wait_for()
            settle(student)
            return student.locator(".st-key-takeaway").inner_text(), student.get_by_text("may differ").count()

    go_to(page, "7. When the data shifts", "Learn")
    page.get_by_role("button", name="Draw again").click()
    slider(page, "Inputs replaced").press("ArrowRight")
    settle(page)
    taught = page.locator(".st-key-takeaway").inner_text()
    go_to(page, "Data")
    go_to(page, "7. When the data shifts", "Learn")
    assert "seed=1" in page.url and student_sees() == (taught, 0)

    go_to(page, "Data")
    page.get_by_text("Nested values, and which rows").click()
    page.get_by_role("textbox", name="Keep only the rows").fill("source = web")
    page.get_by_role("button", name="Read the file").click()
    settle(page)
    go_to(page, "5. Calibration and monotonicity", "Learn")
    assert student_sees()[1] == 1


def test_on_a_phone_the_result_shows_first_and_a_slider_takes_a_tap(browser, address):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto(address)
        page.locator("canvas.marks").wait_for()
        settle(page)
        expect(slider(page)).not_to_be_in_viewport()
        expect(sentence(page)).to_be_in_viewport(ratio=1)
        page.goto(f"{address}/learn-abstain")
        slider(page, "Lowest score").tap(position={"x": 3, "y": 15})
        expect(page).to_have_url(re.compile("tau=50"))


def test_the_menu_of_a_narrow_window_can_be_clicked(page):
    page.set_viewport_size({"width": 700, "height": 800})
    settle(page)
    if (expand := page.get_by_test_id("stExpandSidebarButton")).is_visible():
        expand.click()
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name="Explore")
    link.click(trial=True)
    header = page.get_by_test_id("stSidebarHeader").bounding_box()
    assert link.bounding_box()["y"] >= header["y"] + header["height"]
