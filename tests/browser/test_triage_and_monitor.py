import json

import numpy as np
import pandas as pd
import pytest

import selective
from benchmarks.browsing import go_to, settle, upload
from tests.support import ROOT

FRAUD = ROOT / "data" / "fraud.csv"


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return json.loads(download.value.path().read_text("utf-8"))


def test_from_an_upload_to_two_thresholds_and_an_alarm(page, tmp_path):
    page.set_viewport_size({"width": 1280, "height": 720})
    upload(page, FRAUD)
    assert page.get_by_test_id("stHeader").get_by_text("Learn").is_visible()
    go_to(page, "Triage")
    page.get_by_role("slider", name="Positives missed").press("ArrowLeft")
    page.get_by_text("at most 7.5% of all positives").wait_for()
    settle(page)
    expected = selective.triage_file(FRAUD, epsilon_positive=0.2, max_missed=0.075)
    assert "max_missed=0.075" in page.url
    page.get_by_role("button", name="Use this certificate").click()
    page.get_by_role("link", name="Save it").click()
    assert downloaded(page, "Certificate (JSON)")["lower"] == expected.lower

    rows = pd.read_csv(FRAUD).assign(day=np.datetime64("2025-01-06") + np.arange(10_000) // 100)
    rows.loc[7000:, "p_fraud"] /= 20
    rows.to_csv(log := tmp_path / "log.csv", index=False)
    go_to(page, "Monitor", "Use")
    page.get_by_text("Dated rows since").wait_for()
    page.get_by_test_id("stMain").locator("input[type=file]").last.set_input_files(log)
    with pytest.warns(UserWarning, match="Coverage is"):
        alarm = selective.monitor(expected, rows["p_fraud"], rows["day"], positive=rows["label"] == "fraud").alarm
    page.get_by_text(f"Alarm since the week of {alarm}").wait_for()
    page.locator("canvas.marks").wait_for()
    assert downloaded(page, "Result (JSON)")["alarm"] == str(alarm)
