import json
import re

import pandas as pd
from playwright.sync_api import expect

import selective
from benchmarks.browsing import choose_method, go_to, settle, upload
from tests.support import ROOT, calibrated_rows, scores_csv

expect.set_options(timeout=30_000)


def picture(page):
    return page.locator("canvas.marks").first.evaluate("canvas => canvas.toDataURL()")


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_upload_and_slide(page, write):
    scores, correct = calibrated_rows(4000)
    example = picture(page)
    upload(page, write(scores_csv(scores, correct)))
    expect(page.get_by_text(f"wrong of {selective.certify(scores, correct).accepted:,} answered").last).to_be_visible()
    settle(page)
    uploaded = picture(page)
    page.get_by_role("slider", name="Most wrong").press("ArrowRight")
    looser = selective.certify(scores, correct, epsilon=0.06)
    expect(page.get_by_text(f"{looser.errors} wrong of {looser.accepted:,} answered").last).to_be_visible()
    settle(page)
    assert len({example, uploaded, picture(page)}) == 3
    box = page.locator("canvas.marks").bounding_box()
    assert box["y"] + box["height"] <= 900
    go_to(page, "Compare")
    expect(page).to_have_url(re.compile("compare.*epsilon=0.06"))


def test_a_reload_asks_for_the_file_again(page, write):
    upload(page, write(scores_csv(*calibrated_rows(4000))))
    go_to(page, "Save", "Use")
    page.reload()
    expect(page.get_by_text("file is gone")).to_be_visible()
    go_to(page, "Explore")
    expect(page.get_by_text("that file is gone")).to_be_visible()
    expect(page.get_by_text("Answer when")).to_have_count(0)


def test_each_certificate_of_a_file_has_its_own_name(page, tmp_path):
    go_to(page, "Save", "Use")
    overall = download(page, "Certificate (JSON)", tmp_path)
    go_to(page, "Groups")
    page.get_by_role("radio", name="A threshold for each group").click()
    page.get_by_role("button", name="Use this certificate").click()
    settle(page)
    go_to(page, "Save", "Use")
    per_group = download(page, "Certificate (JSON)", tmp_path)
    assert (overall.name, per_group.name) == (
        "confident_errors-eps0.05-delta0.05-certificate.json",
        "confident_errors-by-source-eps0.05-delta0.05-certificate.json",
    )
    assert [json.loads(path.read_text())["kind"] for path in (overall, per_group)] == ["threshold", "groups"]


def test_hover_and_click_the_chart(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    settle(page)
    box = page.locator("canvas.marks").bounding_box()
    place = box["x"] + 0.6 * box["width"], box["y"] + 150
    page.mouse.move(*place, steps=3)
    expect(page.locator("#vg-tooltip-element")).to_contain_text(re.compile(r"\d+ wrong of [\d,]+ answered"))
    page.mouse.click(*place)
    expect(page.get_by_text("sgr covers only the τ that its search returns")).to_be_in_viewport(ratio=1)
    choose_method(page, "uniform")
    expect(page.get_by_text("even one picked after looking")).to_be_visible()


def test_from_upload_to_certificate_report_check_and_answers(page, tmp_path, cli):
    frame = pd.read_csv(ROOT / "data" / "fashion_mnist.csv")
    frame[:5000].to_csv(first := tmp_path / "first.csv", index=False)
    frame[5000:].to_csv(second := tmp_path / "second.csv", index=False)
    frame[5000:].drop(columns="label").to_csv(unlabelled := tmp_path / "new.csv", index=False)
    upload(page, first)
    go_to(page, "Save", "Use")
    certificate = download(page, "Certificate (JSON)", tmp_path)
    saved = json.loads(certificate.read_text())
    assert saved == cli("certify", first, "--json").json() | {key: saved[key] for key in ("created", "checksum")}
    assert "<svg" in download(page, "Report (HTML)", tmp_path).read_text("utf-8")

    upload(page, second)
    page.get_by_role("link", name="Check it on new labelled rows").click()
    expect(page.get_by_role("heading", name="Does it hold")).to_be_visible()
    settle(page)
    page.locator(".st-key-card").get_by_text("Load", exact=True).click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(certificate)
    check = cli("check", second, "--certificate", certificate, "--json").json()
    expect(page.get_by_text(f"{check['errors']} wrong of {check['accepted']:,} answered").last).to_be_visible()

    go_to(page, "Apply", "Use")
    expect(page.locator(".st-key-card").get_by_text("first.csv")).to_be_visible()
    page.get_by_test_id("stMain").locator("input[type=file]").last.set_input_files(unlabelled)
    answered = pd.read_csv(download(page, "Answered file", tmp_path))
    assert (len(answered), (answered.answer != "IDK").sum()) == (5000, check["accepted"])
    assert json.loads(certificate.read_text())["input"]["name"] == "first.csv"


def test_a_threshold_can_be_typed_and_one_in_a_rise_brings_its_rows_into_view(page):
    page.get_by_role("button", name="Options").click()
    page.get_by_role("textbox", name="Inspect a τ").fill("0,9")
    page.keyboard.press("Enter")
    expect(page.get_by_text("At τ = 0.9:")).to_be_attached()
    expect(page.locator(".st-key-wrong_rows")).to_be_in_viewport()
