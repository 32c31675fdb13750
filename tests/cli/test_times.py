"""Times as people write them. Python's zoneinfo is the oracle."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from tables import records, write

TORONTO = ZoneInfo("America/Toronto")
FILL = "fill in.csv --method interpolate -q -o out.csv"
DATES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%-m/%-d/%Y", "%d.%m.%y", "%m/%d/%y", "%d-%b-%y"),
    *("%-d %B %Y", "%b %-d, %Y", "%a, %d %b %Y", "%A, %B %d, %Y"),
]
CLOCKS = [" %H:%M", " %H:%M:%S", " %-I:%M %p", " %I:%M:%S %p", " %H:%M:%S.%f", " %H:%M:%S %z"]
WHOLE = ["%Y%m%dT%H%M%S", "%Y%m%d%H%M", "%a %b %e %H:%M:%S %Z %Y", "%d/%b/%Y:%H:%M:%S %z"]
ZONES = ["UTC", "America/Toronto", "Europe/Dublin", "Australia/Lord_Howe", "America/Santiago"]


def quarters(day, count):
    start = datetime.fromisoformat(day).replace(tzinfo=TORONTO).astimezone(UTC)
    times = (start + timedelta(minutes=15 * step) for step in range(count))
    return [f"{time.astimezone(TORONTO):%Y-%m-%d %H:%M}" for time in times]


def next_change(zone, time):
    offset = time.astimezone(zone).utcoffset()
    hours = (time + timedelta(hours=hour) for hour in range(0, 9000, 6))
    return next((each for each in hours if each.astimezone(zone).utcoffset() != offset), time)


@pytest.mark.parametrize("seed", range(33))
def test_random_forms_are_read_and_added_times_are_spelled_alike(gapless, seed):
    draw = random.Random(seed)
    date = DATES[seed % len(DATES)]
    form = draw.choice(WHOLE) if seed % 6 == 0 else date + draw.choice(CLOCKS)
    zone = ZoneInfo(draw.choice(ZONES[:3] if "%Z" in form else ZONES))
    change = next_change(zone, datetime(draw.randrange(2013, 2060), 1 + seed % 12, 1, tzinfo=UTC))
    times = [change + timedelta(minutes=15 * step) for step in range(-1300, 1300)]
    labels = [time.astimezone(zone).strftime(form) for time in times]
    absent = {*draw.sample(range(1, 1200), 50), *draw.sample(range(1400, 2599), 50)}
    lines = [f'"{label}",{step}' for step, label in enumerate(labels) if step not in absent]
    order = draw.choice([1, -1])
    write("in.csv", "time,a", *lines[::order])
    gapless(f"{FILL} --timezone {zone.key} --step 15m")
    found = records("out.csv")[1:][::order]
    assert [line[0] for line in found] == labels
    assert [float(line[1]) for line in found] == pytest.approx(range(len(labels)))

    write("at.csv", "time,column", f"{times[1299].isoformat()},a")
    gapless(f"{FILL} --timezone {zone.key} --at at.csv")
    assert records("out.csv")[1][2:] == ["1299", "known"]


@pytest.mark.parametrize("zeros", [0, 3, 6, 9])
def test_unix_time_in_any_unit(gapless, zeros):
    labels = [f"{1709296200 + 300 * step}{'0' * zeros}" for step in range(4)]
    write("in.csv", "ts,a", f"{labels[0]},0", f"{labels[1]},1", f"{labels[3]},3")
    gapless(f"{FILL} --step 5m")
    assert records("out.csv")[1:] == [[label, str(step)] for step, label in enumerate(labels)]


@pytest.mark.parametrize("header", ["time,value", "time,host,value"])
def test_polls_with_jitter_are_three_steps(gapless, header):
    key = "a," if "host" in header else ""
    polls = ["00:00:02", "00:04:59", "00:10:07"]
    write("in.csv", header, *(f"2024-03-01 {poll},{key}1" for poll in polls))
    told = gapless.json("inspect in.csv")
    assert (told["rows"], told["time"]["step"]) == (3, 300)


@pytest.mark.parametrize(("phase", "span"), [(0, 300), (150, 300), (0, 3600)])
def test_the_step_is_found_among_the_jitter_of_many_series(gapless, phase, span):
    draw = random.Random(1)
    lines = [
        f"{1709294400 + phase + span * step + draw.randint(-3, 3)},p{port},{step}"
        for step in range(40)
        for port in range(30)
        if draw.random() < 0.8 and step != 7
    ]
    write("in.csv", "time,port,value", *lines)
    assert "lies far" not in gapless(FILL).stderr
    times = {int(line[0]) for line in records("out.csv")[1:]}
    assert times == {1709294400 + phase + span * step for step in range(40)}


@pytest.mark.parametrize(("day", "steps"), [("2025-11-02", 100), ("2025-03-09", 92)])
@pytest.mark.parametrize("layout", ["wide", "by time", "by series"])
def test_days_of_summer_time(gapless, day, steps, layout):
    labels = quarters(day, steps)
    if layout == "wide":
        write("in.csv", "time,a", *(f"{label},{step}" for step, label in enumerate(labels)))
    else:
        cells = [(step, host) for step in range(steps) for host in "ab" if (step, host) != (5, "b")]
        cells.sort(key=lambda cell: cell[layout == "by series"])
        write("in.csv", "time,host,value", *(f"{labels[s]},{host},{s}" for s, host in cells))
    assert gapless.json(f"{FILL} --timezone America/Toronto")["rows"] == steps
    for line in records("out.csv")[1:]:
        assert line[0] == labels[round(float(line[1 if layout == "wide" else 2]))]
    assert "--timezone" in gapless(FILL, status=2 if steps == 100 else 0).stderr


def test_an_hourly_repeat_a_skipped_time_and_an_unknown_zone(gapless):
    write("in.csv", "time,a", *(f"{t},{s}" for s, t in enumerate(quarters("2025-11-02", 20)[::4])))
    assert "--timezone" in gapless.refuses(FILL)
    assert gapless.json(f"{FILL} --timezone America/Toronto")["rows"] == 5
    assert "--timezone" in gapless.refuses(f"{FILL} --timezone Mars/Olympus")
    write("in.csv", "time,a", "2025-03-09 01:30,1", "2025-03-09 02:30,2")
    assert "line 3" in gapless.refuses(f"{FILL} --timezone America/Toronto")


def test_days_follow_the_local_clock(gapless):
    write("in.csv", "time,host,value", *(f"2025-11-0{day} 06:00,a,{day}" for day in (1, 2, 4, 5)))
    gapless(f"{FILL} --timezone America/Toronto")
    assert [line[0] for line in records("out.csv")[1:]] == [
        f"2025-11-0{day} 06:00" for day in range(1, 6)
    ]


def test_any_order_of_rows_gives_the_same_fills(gapless):
    labels = quarters("2025-06-01", 50)
    lines = [f"{label},{step * step if step % 7 else ''}" for step, label in enumerate(labels)]
    write("in.csv", "time,a", *lines)
    gapless(FILL)
    expected = dict(records("out.csv"))
    for order in (lines[::-1], random.Random(0).sample(lines, len(lines))):
        write("in.csv", "time,a", *order)
        gapless(FILL)
        assert records("out.csv")[1:] == [[line[:16], expected[line[:16]]] for line in order]


def test_day_and_month_in_doubt(gapless):
    write("in.csv", "date,a", "03/04/2024,1", "03/05/2024,", "03/06/2024,3")
    message = gapless.refuses(FILL)
    assert all(part in message for part in ("line 2", "03/04/2024", "--date-order mdy"))
    assert gapless.json("inspect in.csv --date-order mdy")["time"]["step"] == 86400
    assert gapless.json("inspect in.csv --date-order dmy")["time"]["step"] > 29 * 86400
    write("in.csv", "date,a", "01/01/20,1", "01/01/21,", "01/01/22,3")
    assert "--date-order ymd" in gapless.refuses(FILL)
    write("in.csv", "date,a", "13/04/2024,1", "14/04/2024,", "04/15/2024,3")
    assert "line 4" in gapless.refuses(FILL)
    write("in.csv", "date,a", "03/04/2024 22:00,1", "03/04/2024 23:00,", "04/04/2024 00:00,3")
    assert "through midnight" in gapless(FILL).stderr


@pytest.mark.parametrize("key", ["", "host"])
def test_date_and_time_in_two_columns(gapless, key):
    host = ["a"] if key else []
    lines = [["31/12/2024", "11:00 PM"], ["01/01/2025", "12:00 AM"], ["01/01/2025", "01:00 AM"]]
    lines = [[*line, *host, str(step)] for step, line in enumerate(lines)]
    write("in.csv", f"Date,Time,{key and 'host,'}value", ",".join(lines[0]), ",".join(lines[2]))
    gapless(f"{FILL} --step 1h")
    assert [line[: len(lines[0])] for line in records("out.csv")[1:]] == lines


@pytest.mark.parametrize("stray", ["1970-01-01 00:00", "2099-01-01 00:00"])
def test_a_stray_time_is_reported(gapless, stray):
    lines = [f"{label},a,1" for label in [*quarters("2025-06-01", 20), stray]]
    write("in.csv", "time,host,value", *lines)
    assert "line 22" in gapless(FILL).stderr
    assert len(records("out.csv")) == 22


def test_loads_keep_the_repeated_hour(gapless):
    write("links.csv", "source,target,cost", "A,B,1")
    labels = quarters("2025-11-02", 16)
    write("in.csv", "time,source,target,value", *(f"{t},A,B,{s}" for s, t in enumerate(labels)))
    gapless("load in.csv --network links.csv --timezone America/Toronto -o out.csv")
    found = [(line[0], int(line[3])) for line in records("out.csv")[1:]]
    assert found == [(label, step) for step, label in enumerate(labels)]


def test_a_period_follows_summer_time(gapless):
    write("links.csv", "source,target,cost", "A,B,300")
    write("in.csv", "time,source,target", "2025-01-06T13:00Z,A,B", "2025-07-07T12:00Z,A,B")
    line = "route in.csv --network links.csv --slot 5m --period 1d --from A --horizon 30m"
    assert gapless.json(f"{line} --start 2025-08-01T12:00Z")["value"] == 1
    assert gapless.json(f"{line} --start 2025-08-01T08:00 --timezone America/Toronto")["value"] == 2
