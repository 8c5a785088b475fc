from playwright.sync_api import expect

from benchmarks.browsing import settle

expect.set_options(timeout=30_000)

# The first column of the canvas, half way up its upper panel, that has the certified line's green.
_CERTIFIED_LINE = """canvas => {
    const row = canvas.getContext("2d").getImageData(0, 150, canvas.width, 1).data;
    for (let x = 0; x < canvas.width; x++)
        if (row[4 * x] < 30 && row[4 * x + 1] > 140 && row[4 * x + 3] > 200) return x;
}"""


def test_a_tap_on_the_certified_line_picks_it_and_only_ctrl_zooms(browser, address):
    with browser.new_context(viewport={"width": 1280, "height": 900}, has_touch=True) as context:
        page = context.new_page()
        page.goto(address)
        canvas = page.locator("canvas.marks").first
        canvas.wait_for()
        settle(page)
        line = canvas.evaluate(_CERTIFIED_LINE)

        def after_wheel(distance):
            canvas.hover(position={"x": line + 200, "y": 150})
            page.mouse.wheel(0, distance)
            page.wait_for_timeout(500)
            return canvas.evaluate(_CERTIFIED_LINE)

        assert after_wheel(-300) == line
        page.keyboard.down("Control")
        assert after_wheel(-300) < line
        assert after_wheel(3000) == line
        page.keyboard.up("Control")
        expect(page.get_by_role("button", name="Show data")).to_have_count(0)
        canvas.tap(position={"x": line + 2, "y": 150})
        expect(page.get_by_text("At τ = 0.68711")).to_be_visible()
