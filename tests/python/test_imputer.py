import pickle

import gapless
import numpy as np
import pytest
from samples import assert_filled, command, daily, low_rank
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

pytestmark = pytest.mark.filterwarnings("ignore::gapless.DataWarning")


@parametrize_with_checks([gapless.Imputer()])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_new_days_are_filled_without_refitting():
    truth, holed = daily(days=10)
    imputer = gapless.Imputer().fit(holed[:192])
    before = pickle.dumps(imputer)
    filled = imputer.transform(holed[192:])
    assert filled.index.equals(holed.index[192:])
    assert_filled(filled, holed[192:], truth[192:])
    assert pickle.dumps(imputer) == before
    assert pickle.loads(before).transform(holed[192:]).equals(filled)
    lower, upper = imputer.interval(holed[192:], level=0.9)
    holes = holed[192:].isna().to_numpy()
    assert ((lower <= truth[192:]) & (truth[192:] <= upper)).to_numpy()[holes].mean() > 0.7


def test_models_pass_to_and_from_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    holed = low_rank()[1]
    np.save("in.npy", holed)
    gapless.Imputer(rank=2).fit(holed).save("python.model")
    command("predict python.model in.npy -o out.npy")
    command("fill in.npy --rank 2 --save command.model")
    np.testing.assert_array_equal(
        gapless.load_model("command.model").transform(holed), np.load("out.npy")
    )
    with pytest.raises(gapless.InputError, match=r"in\.npy"):
        gapless.load_model("in.npy")


def test_a_model_from_a_file_names_its_columns(tmp_path):
    holed = daily()[1]
    gapless.Imputer(method="interpolate").fit(holed).save(tmp_path / "model")
    loaded, turned = gapless.load_model(tmp_path / "model"), holed.iloc[:, ::-1]
    assert list(loaded.get_feature_names_out()) == list(holed)
    filled = loaded.transform(turned)[list(holed)]
    assert loaded.set_output(transform="pandas").transform(holed).equals(filled)
    with pytest.raises(gapless.InputError, match="set_output"):
        loaded.transform(turned)


def test_a_search_finds_the_rank_in_a_pipeline():
    truth, holed = low_rank(120)
    pipeline = make_pipeline(gapless.Imputer(options={"no_offsets": True}), Ridge(1e-3))
    search = GridSearchCV(pipeline, {"imputer__rank": [1, 3]}, cv=3).fit(holed, truth[:, 0])
    assert search.best_params_ == {"imputer__rank": 3}
    assert search.best_score_ > 0.95
