import struct
from pathlib import Path

import numpy as np
import pytest
from archives import rewrite_manifest
from tables import low_rank, nmae, values, with_holes, write, write_wide

VERSION_1 = Path(__file__).parent / "data" / "version1.model"
TRUTH = low_rank(300, 24, 3)
GIVEN = with_holes(TRUTH, 0.3)
NAMES = [f"s{column}" for column in range(24)]


@pytest.fixture
def model(gapless):
    """Writes x.model from the first 200 rows, and new.csv with the other 100."""
    write_wide("old.csv", GIVEN[:200])
    write_wide("new.csv", GIVEN[200:], first_row=200)
    gapless("fill old.csv --save x.model")
    return Path("x.model")


def test_new_rows_are_filled_and_the_model_is_unchanged(gapless, model):
    before = model.read_bytes()
    assert gapless.json("predict x.model new.csv -o y.csv")["method"] == "als"
    assert nmae(TRUTH[200:], GIVEN[200:], values("y.csv")) < 0.01
    assert model.read_bytes() == before


def test_columns_are_matched_by_name(gapless, model):
    order = list(range(23, 1, -1))
    cells = np.column_stack([GIVEN[200:, order], GIVEN[200:, 0]])
    cells[:, 0] = np.nan
    write_wide("new.csv", cells, columns=[*(NAMES[at] for at in order), "stranger"])
    told = gapless.json("predict x.model new.csv -o y.csv")
    assert nmae(TRUTH[200:, order], cells[:, :-1], values("y.csv")[:, :-1]) < 0.01
    assert told["unfilled"] == np.isnan(cells[:, -1]).sum()
    assert any("'stranger'" in warning for warning in told["warnings"])


def test_a_header_in_another_case_still_matches(gapless, model):
    Path("upper.csv").write_text(Path("new.csv").read_text().replace(",s", ",S"))
    gapless("predict x.model upper.csv -o y.csv")
    assert nmae(TRUTH[200:], GIVEN[200:], values("y.csv")) < 0.01


def test_another_table_is_refused(gapless, model):
    write("other.csv", "step,p,q", "1,2,", "2,3,4")
    assert "no column" in gapless.refuses("predict x.model other.csv -o y.csv")
    np.save("other.npy", GIVEN[:, :5])
    assert "5 columns" in gapless.refuses("predict x.model other.npy -o y.npy")


def test_interpolation_goes_on_from_the_last_known_value(gapless):
    write("old.csv", "step,a,b", "1,5,1", "2,10,2")
    write("new.csv", "step,b,a", "3,,", "4,,30")
    gapless("fill old.csv --method interpolate --save x.model")
    gapless("predict x.model new.csv -o y.csv")
    assert values("y.csv").tolist() == [[2, 20], [2, 30]]


def test_any_damage_is_named(gapless, model):
    whole = model.read_bytes()
    places = range(12, len(whole), len(whole) // 25)
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in places]
    for content in [*flipped, *(whole[:at] for at in places), whole + b"\n"]:
        model.write_bytes(content)
        assert "x.model: the model is damaged" in gapless.refuses(
            "predict x.model new.csv -o y.csv"
        )
    assert "not a model" in gapless.refuses("predict new.csv x.model -o y.csv")


def test_a_manifest_that_contradicts_its_arrays_is_damage(gapless, model):
    rewrite_manifest(model, lambda manifest: manifest["numbers"].update({"als.rank": 20}))
    assert "damaged" in gapless.refuses("predict x.model new.csv -o y.csv")


def test_models_from_the_future(gapless, model):
    rewrite_manifest(model, lambda manifest: manifest["numbers"].update({"later.extra": 1}))
    gapless("predict x.model new.csv -o y.csv")
    whole = model.read_bytes()
    rewrite_manifest(model, lambda manifest: manifest["words"].update(method="later"))
    assert "newer" in gapless.refuses("predict x.model new.csv -o z.csv")
    model.write_bytes(whole[:8] + struct.pack("<I", 2) + whole[12:])
    assert "newer" in gapless.refuses("predict x.model new.csv -o z.csv")


def test_a_version_1_file_still_loads(gapless):
    """It was made from the rows (t, 2t, 3t + 1) of columns a, b and c. Never make it anew."""
    Path("x.model").write_bytes(VERSION_1.read_bytes())
    write("new.csv", "step,c,a,b", "50,151,50,", "51,,51,102")
    gapless("predict x.model new.csv -o y.csv")
    np.testing.assert_allclose(values("y.csv"), [[151, 50, 100], [154, 51, 102]], rtol=1e-3)
