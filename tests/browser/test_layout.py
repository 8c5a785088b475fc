import pytest
from playwright.sync_api import expect

from benchmarks.browsing import LONG_WAIT_MS, go_to, settle
from selective.dashboard.frame import CHOOSE, LESSONS, USE

# Grids and code scroll by design. Everything else must show whole.
_CLIPPED = """() => {
    const found = [], all = selector => document.querySelectorAll(selector);
    const exempt = "[data-testid=stDataFrame], [data-testid=stCode], [data-testid=stElementToolbar], .katex-mathml";
    for (const root of all("[data-testid=stMain], [data-testid=stSidebar][aria-expanded=true]")) {
        const edge = root.getBoundingClientRect();
        for (const part of root.querySelectorAll(":not(svg, svg *, input)")) {
            const box = part.getBoundingClientRect();
            if (box.width <= 1 || box.height <= 1 || part.closest(exempt)) continue;
            const cuts = getComputedStyle(part).overflowX !== "visible" && part.scrollWidth > part.clientWidth + 1;
            const leaves = !part.children.length && part.textContent && (box.right > edge.right || box.x < edge.x);
            if (cuts || leaves) found.push(`${part.dataset.testid ?? part.tagName}: ${part.textContent.slice(0, 50)}`);
        }
    }
    for (const canvas of all("canvas.marks")) {
        const room = canvas.closest("[data-testid=stElementContainer]").getBoundingClientRect();
        const box = canvas.getBoundingClientRect();
        if (box.width < 280 || box.right > room.right + 1) found.push(`a chart ${box.width} px wide in ${room.width}`);
        // A legend, which is at the top, that is too wide leaves grey lettering in the last column of pixels.
        const ink = canvas.getContext("2d").getImageData(canvas.width - 1, 0, 1, 18).data;
        const grey = at => ink[at + 3] > 100 && ink[at] < 190 && Math.abs(ink[at] - ink[at + 2]) < 30;
        if (ink.some((_, at) => at % 4 === 0 && grey(at))) found.push("a legend");
    }
    return found;
}"""
# As Back and Forward do, which is far quicker than loading the app again.
_GO = "url => { history.pushState({}, '', url); dispatchEvent(new Event('popstate')); }"
# Settings that fill a page further than its defaults do.
_FULLEST = {
    "check": "threshold=0.8",
    "learn-search": "case=walks+away&step=9",
    "learn-calibration": "own_data=true&recalibration=isotonic",
    "learn-shift": "replaced=2",
}
_OWN_EXAMPLES = {"triage": "Try the fraud example", "monitor": "Try the example that drifts"}


def tour(page, address):
    """Yields the name of each page once it is drawn."""
    for start, name in (("/?example=weighted", "weighted"), ("/compare?example=several_scores", "scores"), ("/", "")):
        page.goto(address + start)
        page.locator("canvas.marks").first.wait_for()
        settle(page)
        yield name or "explore"
    others = [path for path in CHOOSE | USE | LESSONS if path not in ("explore", *_OWN_EXAMPLES)]
    for path in [*others, *_OWN_EXAMPLES]:
        page.evaluate(_GO, f"/{path}?{_FULLEST.get(path, '')}")
        if path in _OWN_EXAMPLES:
            page.get_by_role("button", name=_OWN_EXAMPLES[path]).click()
        settle(page)
        yield path


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768), (390, 844)])
def test_nothing_is_clipped_and_a_lesson_fits_one_screen(browser, address, width, height):
    faults = []
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        page = context.new_page()
        page.set_default_timeout(LONG_WAIT_MS)
        for name in tour(page, address):
            found = page.evaluate(_CLIPPED) + page.get_by_test_id("stException").all_inner_texts()
            if name in LESSONS and width >= 1280:
                box = page.locator(".st-key-takeaway").bounding_box()
                found += ["the takeaway is below the fold"] * (box["y"] + box["height"] > height)
            faults += [f"{name}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)


# Of each text, against the colours behind it.
_FAINT = """() => {
    const paint = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const light = () => [0.2126, 0.7152, 0.0722].reduce((sum, share, at) => {
        const value = paint.getImageData(0, 0, 1, 1).data[at] / 255;
        return sum + share * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    }, 0.05);
    const cover = (colour, alpha) => {
        Object.assign(paint, {fillStyle: colour, globalAlpha: alpha}).fillRect(0, 0, 1, 1);
    };
    const texts = ":is(button:enabled, [role=alert], [data-testid=stCaptionContainer]) p, .stMarkdownBadge, a p span";
    return [...document.querySelectorAll(texts)].filter(text => {
        const around = [];
        for (let each = text; each; each = each.parentElement) around.unshift(getComputedStyle(each));
        around.forEach(style => cover(style.backgroundColor, 1));
        const behind = light();
        cover(around.at(-1).color, around.reduce((alpha, style) => alpha * style.opacity, 1));
        return text.checkVisibility({opacityProperty: true}) && Math.max(behind / light(), light() / behind) < 4.5;
    }).map(text => text.textContent);
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_buttons_verdicts_and_captions_can_be_read(browser, address, theme):
    with browser.new_context(viewport={"width": 1280, "height": 800}, color_scheme=theme) as context:
        page = context.new_page()
        page.set_default_timeout(LONG_WAIT_MS)
        page.goto(address)
        page.locator("canvas.marks").first.wait_for()
        for path in ("", "check?threshold=0.68711", "check?threshold=0.5", "apply"):
            page.evaluate(_GO, f"/{path}")
            settle(page)
            expect(page.locator("[data-stale=true]")).to_have_count(0, timeout=LONG_WAIT_MS)
            assert page.evaluate(_FAINT) == []


def test_what_matters_is_above_the_fold(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    settle(page)
    for name in ("Explore", "Data", "Compare", "Groups", "Triage", "Plan"):
        expect(page.get_by_test_id("stTopNav").get_by_role("link", name=name)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Report")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("slider", name="Most wrong").bounding_box()["width"] > 230
    for name in ("Explore", "Compare"):
        go_to(page, name)
        expect(page.locator("canvas.marks").first).to_be_in_viewport(ratio=1)
