"""The page of --report, in a real browser."""

import re
from pathlib import Path

import numpy as np
import pytest
from browser import Browser, find_chromium
from tables import cycles, records, values, write, write_wide

HOLES = '[aria-label="Map of the holes"]'
FILLS = '[aria-label="Known values and fills"]'
COVERAGE = '[aria-label="Promised against achieved coverage"]'


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    running = Browser(tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.complaints() == []
    assert not chromium.value("/NaN|undefined|Infinity/.test(document.body.children[1].innerHTML)")


def reading(browser, plot):
    return browser.texts(f"{plot} + figcaption output")[0]


def focus(browser, selector):
    browser.value(f"document.querySelector({selector!r}).focus()")


def test_the_page_shows_the_numbers_of_the_files(gapless, traffic, browser):
    told = gapless.json("fill traffic.csv --cells cells.csv --report page.html")
    browser.open("page.html")
    assert f"{told['filled']:,}" in browser.texts(".headlines .figure")
    assert browser.texts("option") == records("traffic.csv")[0][1:]
    assert browser.texts(f"{FILLS} .filled .band") and browser.texts(f"{COVERAGE} .filled .dot")

    focus(browser, FILLS)
    browser.press("ArrowRight")
    pattern = r"(.*): filled (\S+) \(90% interval (\S+) to (\S+)\)"
    time, *shown = re.fullmatch(pattern, reading(browser, FILLS)).groups()
    (series,) = browser.texts("option:checked")
    (listed,) = (line[2:5] for line in records("cells.csv") if line[:2] == [time, series])
    shown = [float(number.replace(",", "")) for number in shown]
    assert shown == pytest.approx([float(number) for number in listed], rel=1e-3)


def test_a_chart_without_controls_shows_all_its_places(gapless, browser):
    gapless("generate video --rows 8 --columns 8 --frames 500 -o in.y4m")
    gapless("separate in.y4m --report page.html")
    browser.open("page.html")
    assert "400" in browser.texts('[aria-label="The share of pixels that move"] text')


def test_the_keyboard_reaches_everything(gapless, traffic, browser):
    gapless("fill traffic.csv --report page.html")
    browser.open("page.html")
    header, _, second_row = records("traffic.csv")[:3]
    browser.press("Tab", "ArrowRight", "ArrowDown")
    share = 100 if np.isnan(values("traffic.csv")[1, 1]) else 0
    assert reading(browser, HOLES) == f"{header[2]}, {second_row[0]}: {share}% holes"

    browser.press("Tab", "End", "Tab", "Enter")
    assert browser.texts("option:checked") == [header[-2]]
    pictures = browser.texts(FILLS)
    browser.press("Tab", "Tab", "Tab", "Tab", "Enter")
    assert browser.value("document.activeElement.ariaLabel") == "Zoom in"
    assert browser.texts(FILLS) != pictures
    browser.press("Tab", "Tab", "ArrowRight")
    assert "achieved" in reading(browser, COVERAGE)


def test_labels_stay_text(gapless, browser):
    labels = [b"</script><script>alert(1)</script>", b"<img src=x onerror=alert(1)>", b"<!--"]
    labels += [b"'\"&amp;\\", "Zürich".encode(), b"Z\xfcrich"]
    header = b",".join(b'"' + label.replace(b'"', b'""') + b'"' for label in labels)
    rows = (b"<i>%d,%d,%d,3,,5,%d," % (row, row, row % 3, row) for row in range(12))
    Path("<b>.csv").write_bytes(b"\n".join([b"id," + header + b",<u>empty", *rows]))
    gapless("fill <b>.csv --report page.html", errors="replace")
    Path("page.html").read_text(encoding="utf-8")
    browser.open("page.html")
    with_values = [label for label in labels if label != labels[3]]
    assert browser.texts("option") == [x.decode(errors="backslashreplace") for x in with_values]
    assert browser.texts("h1") == ["<b>.csv"]
    assert "<u>empty" in browser.texts(".warnings")[0]
    browser.press("Tab", *["ArrowRight"] * 3)
    assert reading(browser, HOLES) == f"<i>0, {labels[3].decode()}: 100% holes"
    assert browser.texts("img, b, i, u") == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_narrow_screen_holds_the_comparison(gapless, traffic, browser, theme):
    told = gapless.json("compare traffic.csv --effort fast --report page.html")
    browser.open("page.html", width=340, theme=theme)
    assert len(browser.texts("tbody tr")) == len(told["methods"])
    assert browser.value("document.documentElement.scrollWidth <= innerWidth")
    ground = browser.value("getComputedStyle(document.body).backgroundColor")
    assert (int(re.search(r"\d+", ground)[0]) < 128) == (theme == "dark")


def test_wanted_ratings_and_predictions_have_pages(gapless, traffic, browser):
    gapless("generate ratings --rows 400 --columns 100 -o ratings.csv --truth wanted.csv")
    gapless("fill ratings.csv --at wanted.csv -o answers.csv --report ratings.html")
    gapless("fill traffic.csv --save net.model")
    gapless("predict net.model traffic.csv --report predicted.html")
    browser.open("ratings.html")
    assert "60 of the 100 columns" in browser.texts("main")[0]
    assert "filled" in browser.texts(f"{FILLS} + figcaption .legend > span")
    assert browser.complaints() == []
    browser.open("predicted.html")
    assert "when the model was made" in browser.texts("main")[0]


@pytest.mark.parametrize("index", ["step", "name"])
@pytest.mark.parametrize(
    "cells",
    [[[5]], [[0, 0], [np.nan, 0], [0, 0]], [[1, np.nan, 3]], [[-1e30], [np.nan], [1e-30]]],
    ids=["one cell", "zeros", "one row", "vast"],
)
def test_tiny_tables_have_pages(gapless, browser, index, cells):
    write_wide("x.csv", np.array(cells, dtype=float), index)
    gapless("fill x.csv --report page.html")
    browser.open("page.html")
    browser.press("Tab", "ArrowRight", "ArrowDown")
    assert "holes" in reading(browser, HOLES)
    assert browser.texts(f"{FILLS} .known")


def test_the_page_repeats_and_spares_its_input(gapless, traffic):
    gapless("fill traffic.csv --report one.html --threads 1 --device cpu")
    gapless("fill traffic.csv --report three.html --threads 3 --device cpu")
    assert Path("one.html").read_bytes() == Path("three.html").read_bytes()
    write("x.csv", "step,a", "0,1")
    assert "also an input" in gapless.refuses("fill x.csv --report x.csv")


@pytest.mark.parametrize("example", ["traffic", "lowrank"])
def test_an_audit_shows_what_the_server_sees(gapless, browser, example):
    gapless(f"generate {example} --rows 300 --columns 20 -o x.csv")
    told = gapless.json("audit x.csv --report page.html")
    browser.open("page.html")
    assert f"{told['correlation']:.3f}" in browser.texts(".headlines .figure")
    assert browser.texts("option")[0] == told["most_exposed"][0]["column"]
    plot = '[aria-label="True, uploaded and recovered values"]'
    focus(browser, plot)
    browser.press("ArrowRight")
    assert re.search("uploaded .*, recovered .*, true ", reading(browser, plot))


def test_the_page_of_anomalies_shows_each_top_event_and_keeps_labels_as_text(gapless, browser):
    cells = cycles(300, 3)
    cells[100:104, 0] += 60
    cells[200, 1] -= 30
    write_wide("x.csv", cells, columns=["<img src=x>", "b", "c"])
    gapless("anomalies x.csv --report page.html")
    browser.open("page.html")
    assert browser.texts("option") == ["1. <img src=x>", "2. b"]
    assert browser.texts('[aria-label="Scores of the events"] .known .dot')
    assert browser.texts('[aria-label="Observed and expected values"] .filled .dot')


def test_the_page_of_loads_shows_a_failure_and_keeps_ids_as_text(gapless, browser):
    write("links.csv", "source,target,cost", "a,b,1", "a,<img src=x>,1", "<img src=x>,b,1")
    write("demand.csv", "time,a->b", "1,10", "2,30")
    gapless("load demand.csv --network links.csv --fail a,b --report page.html")
    browser.open("page.html")
    plot = '[aria-label="Links by load"]'
    assert sorted(browser.texts(f"{plot} .name")) == ["<img src=x>", "a", "b"]
    assert browser.texts(f"{plot} .links.dashed") and browser.texts(f"{plot} .links.filled")
    focus(browser, plot)
    browser.press("ArrowRight")
    assert reading(browser, plot) == "a \u2192 <img src=x>: rises by 20"
    assert browser.texts('[aria-label="Loads over time"] .known .stroke')


def test_the_page_of_a_route_marks_its_start_and_is_the_same_each_time(gapless, browser):
    gapless("generate trips --nodes 12 --rows 2000 -o trips.csv")
    line = "route trips.csv --from r1 --start 2024-02-01T08:00 --slot 5m --horizon 1h --period 1d"
    told = gapless.json(line + " --report page.html")
    gapless(line + " --report again.html --threads 1")
    assert Path("again.html").read_bytes() == Path("page.html").read_bytes()
    browser.open("page.html")
    assert float(browser.texts(".headlines .figure")[0]) == told["value"]
    assert browser.texts(".marked")[0].startswith("r1: start")
    assert browser.texts('[aria-label="The route"] .links.filled path')


def test_the_pages_of_features(gapless, browser):
    write("g.csv", "<b>hub</b>,a", "<b>hub</b>,b", "<b>hub</b>,c", "a,b")
    write("t.tns", "1 1 1 0.5", "3 4 2 0.5")
    for line, pictures, charts in ("t.tns", 3, 1), ("g.csv --as matrix", 1, 2), ("g.csv", 1, 2):
        told = gapless.json(f"features {line} --report page.html")
        browser.open("page.html")
        assert (
            browser.value("[...document.images].filter((it) => it.naturalWidth).length") == pictures
        )
        assert len(browser.texts("g.filled.line")) == charts
        assert set(browser.texts(".scalars dt")) == told["features"].keys() - {"mode_sizes"}
        assert browser.complaints() == []
    assert browser.texts("tbody th")[0] == "<b>hub</b>"
    gapless("features . --report page.html")
    browser.open("page.html")
    assert len(browser.texts("tbody tr")) == 2
