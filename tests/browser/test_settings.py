import re

from playwright.sync_api import expect

from benchmarks.browsing import go_to, settle

expect.set_options(timeout=30_000)


def test_settings_outlast_links_and_back_and_leave_no_history(page):
    box, entries = page.get_by_role("spinbutton", name="Exact ε"), page.evaluate("history.length")
    box.fill("0.123456")
    go_to(page, "Choose", "Compare")
    expect(page).to_have_url(re.compile(r"compare\?epsilon=0.123456"))
    settle(page)
    expect(box).to_have_value("0.123456")
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")

    page.get_by_test_id("stSidebar").get_by_text("uniform", exact=True).click()
    page.get_by_role("slider", name="Target FDR").press("ArrowRight")
    expect(box).to_have_value("0.15")
    box.fill("")
    box.press("Enter")
    expect(box).to_have_value("0.15")
    settle(page)
    assert page.evaluate("history.length") == entries + 1

    page.go_back()
    expect(page.get_by_text("uniform, level α")).to_be_visible()
    expect(page).to_have_url(re.compile(r"\d/\?(?=.*epsilon=0.15)(?=.*method=uniform)"))


def test_the_menu_of_a_narrow_window_can_be_clicked(page):
    page.set_viewport_size({"width": 700, "height": 800})
    settle(page)
    if (expand := page.get_by_test_id("stExpandSidebarButton")).is_visible():
        expand.click()
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name="Explore")
    link.click(trial=True)
    header = page.get_by_test_id("stSidebarHeader").bounding_box()
    assert link.bounding_box()["y"] >= header["y"] + header["height"]
