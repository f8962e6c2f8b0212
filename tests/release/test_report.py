import json
import shutil

import pytest

from ned_builder import NedError, load
from ned_builder.release.report.classes import ClassSamples
from ned_builder.release.report.page import write_report
from ned_builder.release.report.statistics import leakage, sizes
from tests.release.builds import MARKUP

QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        yield browser.new_page()
        browser.close()


def test_the_page_works_offline_and_shows_markup_as_text(release, tmp_path, ned_build, page):
    ned, report = load(release), tmp_path / "report.html"
    (tmp_path / "results").mkdir()
    results = {
        MARKUP[0]: {"map@10": 41.24, "meanneg@100": 8.3, "release": ned.hash},
        "old": {"map@10": 99.9, "release": "0"},
    }
    (tmp_path / "results" / "strict.json").write_text(json.dumps(results))
    ned_build("report", "--release", release, "--out", report)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())

    total = len(ned.train) + len(ned.validation) + len(ned.test)
    assert page.inner_text("#found").endswith(f"{total} samples")
    assert f"Samples\t{total}\t" in page.inner_text("#sizes")
    assert "34,721" in page.inner_text("#sizes")
    assert "Towns <b>|*" in page.inner_text("#sheets")
    assert f"{MARKUP[0]}\t41.2\t8.3" in page.inner_text("#results")
    assert "99.9" not in page.inner_text("#results")

    page.select_option("[name=protocol]", "paper")
    for name in MARKUP:
        page.fill("[name=search]", name.replace("ë", "E"))
        page.click("#classes summary b >> nth=0")
        page.wait_for_selector("#classes details[open] h3")
        assert set(page.locator("#classes .matched").all_inner_texts()) == {name}

    sample = ned.under("paper").train.iloc[-1]
    page.fill("[name=search]", sample.sample_id)
    assert page.inner_text("#classes summary b") == sample.description
    assert page.locator("#classes .liked").all_inner_texts() == sample.positive_seeds
    page.select_option("[name=split]", "test")
    assert page.inner_text("#found") == "0 classes, 0 samples"
    assert (errors, requests, page.evaluate("window.hacked")) == ([], [report.as_uri()], None)


def test_leakage_by_hand():
    def found(split, positives, samples, ambiguous):
        return ClassSamples("", split, "towns", "", (1, 0), list(positives), [], 0, samples, ambiguous)

    classes = [found("train", "abcde", 6, 0), found("test", "abcd", 1, 1), found("test", "efgh", 3, 1)]
    assert list(leakage(classes).values()) == [62.5, 50, 20, 50]


def test_only_coarse_classes_with_samples_are_counted():
    classes = [ClassSamples("", "train", name, "", (1, 0), ["a"], [], 0, 1) for name in ("x", "x", "y")]
    assert sizes(classes)["Coarse classes"] == 2


def test_a_report_harms_no_other_file(release, tmp_path):
    (tmp_path / "sheet.csv").write_text("work")
    for out, fault in (
        (tmp_path / "sheet.csv", "not a web page"),
        (release / "x.html", "inside the release"),
    ):
        with pytest.raises(NedError, match=fault):
            write_report(release, out)


def test_unreadable_results_are_named(release, tmp_path):
    (tmp_path / "paper.json").write_text("[1]")
    with pytest.raises(NedError, match=r"paper\.json is not a table of results"):
        write_report(release, tmp_path / "report.html", results=tmp_path)
