"""Which columns are the time and the keys, and what is said where that is in doubt."""

from datetime import datetime, timedelta

import pytest
from tables import records, write

FILL = "fill in.csv -o out.csv --method interpolate"


def write_polls(header, line, steps=6, series=1, by_series=False):
    """`line` may use the step's `time` and `unix`, the `series`, and the line's `number`."""
    cells = [(step, each) for step in range(steps) for each in range(series)]
    if by_series:
        cells.sort(key=lambda cell: cell[1])
    lines = [
        line.format(
            time=datetime(2024, 3, 1) + timedelta(minutes=5 * step),
            unix=1709251200 + 300 * step,
            series=each,
            number=number,
        )
        for number, (step, each) in enumerate(cells)
    ]
    write("in.csv", *([header] if header else []), *lines)


def grid_of(told):
    return told["rows"], told["columns"], told["time"] and told["time"]["step"]


@pytest.mark.parametrize(
    ("header", "line", "series"),
    [
        ("unix_timestamp,a", "{unix},1", 1),
        ("@timestamp,a", "{unix}000,1", 1),
        (",a", "{unix},1", 1),
        ("id,timestamp,a", "{number},{unix},1", 1),
        (",time,a", "{number},{time},1", 1),
        ("id,time,host,value", "{number},{time},h{series},1", 2),
        ("host,polled_at,octets", "h{series},{time},1", 2),
        ("id,host,polled_at,octets", "{number},h{series},{time},1", 2),
        ("itemid,clock,value,ns", "{series},{unix},1,{number}", 2),
    ],
)
def test_times_are_found_and_line_numbers_are_left_out(gapless, header, line, series):
    write_polls(header, line, series=series)
    told = gapless.json("inspect in.csv")
    assert (grid_of(told), told["warnings"]) == ((6, series, 300), [])


def test_ids_of_many_series_are_no_line_numbers(gapless):
    write_polls("id,time,site,value", "{series},{unix},s{series},1", steps=2, series=2100)
    assert gapless.json("inspect in.csv")["reading"]["key_columns"] == '"id", "site"'


def test_line_numbers_stay_out_of_a_filled_file_and_label_a_plain_one(gapless):
    write("in.csv", "id,step,host,in,out", "1,1,a,1,1", "2,1,b,1,1", "3,2,a,1,1", "4,3,b,1,1")
    gapless(FILL)
    assert grid_of(gapless.json("inspect out.csv")) == (3, 4, 1)
    write_polls("id,seconds,score", "{number},1{number}.5,1")
    assert grid_of(gapless.json("inspect in.csv")) == (6, 2, None)


def test_unix_time_without_a_header(gapless):
    write_polls("", "{unix},1")
    told = gapless.json("inspect in.csv")
    assert grid_of(told) == (6, 1, 300)
    assert "--header no" in told["warnings"][0]
    assert grid_of(gapless.json("inspect in.csv --header no")) == (6, 2, None)
    write_polls("", "100000000{number},1")
    assert grid_of(gapless.json("inspect in.csv")) == (6, 2, None)


@pytest.mark.parametrize(
    ("header", "line"), [("when,a", "{unix},1"), ("host,when,a", "h{number},{time},1")]
)
def test_a_plain_matrix_with_times_in_it_names_the_option(gapless, header, line):
    write_polls(header, line)
    told = gapless.json("inspect in.csv")
    assert told["time"] is None
    assert any('--time "when"' in warning for warning in told["warnings"])


def test_times_in_the_header_and_dates_of_six_digits_get_a_hint(gapless):
    write("in.csv", "host,2024-03-01,2024-03-02,2024-03-03", "a,1,,3")
    assert "--time-axis 1" in gapless.json("inspect in.csv")["command"]
    write("in.csv", "month,a", "202311,1", "202312,", "202401,3")
    assert '"202311" is read as a step number' in gapless(FILL).stderr


@pytest.mark.parametrize(("names", "values"), [("in", 1), ("in,out", 2)])
def test_a_key_of_any_name_in_a_file_sorted_by_series(gapless, names, values):
    header, line = f"time,circuit,{names}", "{unix},c{series}" + ",1" * values
    write_polls(header, line, steps=2100, series=2, by_series=True)
    assert grid_of(gapless.json("inspect in.csv")) == (2100, 2 * values, 300)


def test_text_that_changes_as_time_runs_on_is_no_key(gapless):
    write("in.csv", "time,firmware,a", *(f"{step},v{step // 30},1" for step in range(60)))
    assert gapless.json("inspect in.csv")["format"] == "wide CSV"


@pytest.mark.parametrize(
    ("header", "line", "keys"),
    [
        ("time,vlan,octets", "{time},10{series},{number}", "vlan"),
        ("time,device,port,value", "{time},r1,1.{series},{number}", "device,port"),
    ],
)
def test_a_key_is_advised_before_a_merge(gapless, header, line, keys):
    write_polls(header, line, series=2)
    assert f'--key "{keys}"' in gapless.refuses(FILL)
    told = gapless.json("inspect in.csv")
    assert (told["arguments"][3:-2], told["columns"]) == (["--key", keys], 2)


def test_given_keys_are_not_advised_again(gapless):
    write_polls("time,device,port,value", "{time},r1,1.{series},{number}", series=2)
    gapless(" ".join(gapless.json("inspect in.csv --key device")["arguments"][1:]))


def test_a_state_that_would_split_a_series_gets_a_warning(gapless):
    write("in.csv", "time,host,state,value", "1,a,up,1", "1,b,up,2", "2,a,down,", "2,b,up,3")
    assert '--ignore "state"' in gapless(FILL).stderr
    assert "state" not in gapless(FILL + " --ignore state").stderr
    assert len(records("out.csv")) == 5
