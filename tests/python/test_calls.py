"""How calls behave: errors, warnings, progress, Ctrl-C, threads and memory."""

import html
import re
import signal
import subprocess
import sys
import threading

import gapless
import numpy as np
import pandas as pd
import pytest
from gapless import _options
from samples import command, daily, low_rank


def python(source):
    return subprocess.run(
        [sys.executable, "-c", source], capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize(
    ("data", "options", "error", "words"),
    [
        (np.full((3, 3), np.nan), {}, gapless.InputError, "<table>"),
        (np.zeros((0, 3)), {}, gapless.InputError, "<table>"),
        (np.zeros((2, 2, 2)), {}, gapless.InputError, "dimensions"),
        (np.ones((2, 2), complex), {}, gapless.InputError, "real numbers"),
        (pd.DataFrame({"a": ["x"]}), {}, gapless.InputError, "no column of numbers"),
        ("absent.csv", {}, gapless.InputError, "absent.csv"),
        (np.eye(3), {"max_gap": "soon"}, gapless.OptionError, "`max_gap` takes"),
        (np.eye(3), {"device": "cuda:99"}, gapless.OptionError, "GPU|CUDA"),
        (np.eye(3), {"rnak": 2}, TypeError, "rnak"),
    ],
)
def test_errors_are_ordinary_exceptions(data, options, error, words):
    with pytest.raises(error, match=words):
        gapless.fill(data, **options)


def test_a_warning_points_at_the_caller():
    holed = low_rank()[1]
    holed[:, 3] = np.nan
    with pytest.warns(gapless.DataWarning) as caught:
        gapless.fill(holed)
    assert {warning.filename for warning in caught} == {__file__}


def long_fill(progress):
    table = np.random.default_rng(0).random((1500, 1500))
    table[table < 0.5] = np.nan
    gapless.fill(table, rank=200, tolerance=1e-12, device="cpu", progress=progress)


def test_other_threads_run_and_ctrl_c_stops_the_work():
    has_begun = threading.Event()
    stages = []

    def interrupt():
        has_begun.wait()
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    def note(stage, fraction):
        stages.append((stage, fraction))
        has_begun.set()

    other = threading.Thread(target=interrupt, daemon=True)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    other.start()
    with pytest.raises(KeyboardInterrupt):
        long_fill(note)
    signal.signal(signal.SIGINT, before)
    assert all(stage and 0 <= fraction <= 1 for stage, fraction in stages)


def test_an_exception_of_the_callback_ends_the_call():
    with pytest.raises(ZeroDivisionError):
        long_fill(lambda *_: 1 / 0)


def test_importing_loads_nothing_heavy():
    loaded = python("import gapless, sys; print(*sys.modules, open('/proc/self/maps').read())")
    assert not re.search(r"\b(numpy|pandas|sklearn|libcuda|libgapless_cuda)\b", loaded)


@pytest.mark.parametrize("wrap", ["np.asarray", "pd.DataFrame"])
def test_a_large_table_is_copied_once(wrap):
    growth = python(f"""
import gapless, numpy as np, pandas as pd
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
gapless.inspect(np.eye(3))
table = {wrap}(np.ones((200_000, 200)), copy=False)
before = peak()
gapless.inspect(table, threads=2)
print((peak() - before) / 320e6)""")
    assert 0.5 < float(growth) < 1.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda table: gapless.fill(table, counter_bits=32), "`counter_bits` requires `counter`"),
        (lambda table: gapless.anomalies(table, top=1, per_day=3), "excludes"),
        (lambda table: gapless.federate(table), "`group` is required"),
    ],
)
def test_options_that_go_together_are_checked(call, message):
    with pytest.raises(gapless.OptionError, match=message):
        call(daily()[1])


def test_a_notebook_gets_the_report_in_a_frame_of_its_own(monkeypatch):
    frame = daily()[1].rename(columns={"a": '"><script>x</script>'})
    assert gapless.fill(frame, details=True)._repr_html_() is None
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    result = gapless.fill(frame, details=True)
    shown = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', result._repr_html_())
    assert html.unescape(shown[1]) == result.page
    assert "<script>x" not in result.page


@pytest.mark.parametrize(
    ("name", "keywords", "given_otherwise"),
    [
        ("fill", _options.FillOptions, "at"),
        ("compare", _options.CompareOptions, ""),
        ("inspect", _options.InspectOptions, ""),
        ("anomalies", _options.AnomalyOptions, "output normal"),
        ("separate", _options.SeparateOptions, "dictionary sparse"),
        ("features", _options.FeatureOptions, "output vertices edges pairs"),
        ("map", _options.MapOptions, "output rules"),
        ("load", _options.LoadOptions, "output network nodes fail"),
        (
            "route",
            _options.RouteOptions,
            "output network nodes from start horizon importance demand",
        ),
        ("mask", _options.MaskOptions, "output"),
        ("audit", _options.AuditOptions, ""),
        ("federate", _options.FederateOptions, ""),
        ("generate", _options.GenerateOptions, ""),
        ("serve", _options.ServeOptions, ""),
    ],
)
def test_keywords_mirror_the_options(name, keywords, given_otherwise):
    options = re.findall(r"^ +(?:-\w, ?| +)?--([a-z-]+)", command(f"{name} --help").stdout, re.M)
    own = {keyword.rstrip("_").replace("_", "-") for keyword in keywords.__annotations__}
    apart = {"help", "json", "quiet", "progress", "racy"}
    assert set(options) - apart == (own | set(given_otherwise.split())) - apart
