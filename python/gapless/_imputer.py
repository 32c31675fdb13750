"""`fill --save` and `predict`, as a transformer of scikit-learn."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._arrays import is_instance, with_nan
from ._call import Call
from ._errors import InputError
from ._fill import filled_by
from ._frames import texts_of
from ._options import FilePath, FillOptions, Reading, Running, Span, path_word
from ._results import Filled
from ._sources import source_of, source_to_fill


class _Model:
    """Pickles as the bytes of its file, which every later release opens."""

    def __init__(self, model: _core.Model) -> None:
        self.model = model

    def __getstate__(self) -> bytes:
        with TemporaryDirectory(prefix="gapless-") as folder:
            path = Path(folder, "model")
            self.model.save(bytes(path))
            return path.read_bytes()

    def __setstate__(self, contents: bytes) -> None:
        with TemporaryDirectory(prefix="gapless-") as folder:
            path = Path(folder, "model")
            path.write_bytes(contents)
            self.model = _core.Model.load(bytes(path))


class Imputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learns from one table how to fill others with the same columns.

    The parameters are keywords of `fill`, and `options` holds any others. After `fit`, `result_`
    tells the method that was chosen and its error on hidden cells.

    >>> imputer = gapless.Imputer().fit(history)
    >>> imputer.transform(today)
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        effort: str = "normal",
        period: Span | None = None,
        rank: int | None = None,
        ridge: float | None = None,
        min: float | None = None,
        max: float | None = None,
        max_gap: Span | None = None,
        time_axis: int | None = None,
        device: str = "auto",
        threads: int | None = None,
        seed: int = 0,
        options: FillOptions | None = None,
    ) -> None:
        self.method = method
        self.effort = effort
        self.period = period
        self.rank = rank
        self.ridge = ridge
        self.min = min
        self.max = max
        self.max_gap = max_gap
        self.time_axis = time_axis
        self.device = device
        self.threads = threads
        self.seed = seed
        self.options = options

    def fit(self, X: Any, y: Any = None) -> Self:
        with Call("fill", self._keywords(), FillOptions) as call:
            source = source_to_fill(call, self._checked(X, reset=True))
            wished = call.options.pop("save", None)
            result = call.run(source.argument, output="<filled>", save="<model>")
            model = call.held.take_model()
        assert model is not None
        self.result_ = result
        self._model = _Model(model)
        if wished is not None:
            self.save(wished)
        return self

    def transform(self, X: Any) -> Any:
        """Fills `X` by the model, which stays as it is."""
        return self._predict(X).filled

    def interval(self, X: Any, level: float = 0.9) -> tuple[Any, Any]:
        """The lower and upper ends of intervals that hold this share of the true values."""
        result = self._predict(X, level=level)
        return result.lower, result.upper

    def save(self, path: FilePath) -> None:
        """Writes a file for `load_model`, and for `gapless predict`."""
        check_is_fitted(self)
        self._model.model.save(os.fsencode(path_word(path)))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns, which are those that went in."""
        check_is_fitted(self)
        if hasattr(self, "n_features_in_"):
            return super().get_feature_names_out(input_features)
        model = self._model.model
        own = model.column_labels or [f"x{place}" for place in range(model.columns)]
        return np.asarray(own if input_features is None else input_features, object)

    def _keywords(self) -> dict[str, Any]:
        own: dict[str, Any] = self.get_params(deep=False)
        more = own.pop("options") or {}
        return {**own, **more}

    def _predict(self, X: Any, **asked: float) -> Filled:
        check_is_fitted(self)
        usable = Reading.__annotations__.keys() | Running.__annotations__.keys()
        options = {name: value for name, value in self._keywords().items() if name in usable}
        with Call("predict", options | asked | {"report": False}, FillOptions) as call:
            call.held.give_model(self._model.model)
            return filled_by(source_of(call, self._checked(X, reset=False)), "<model>")

    def _checked(self, X: Any, reset: bool) -> Any:
        keeps_kind = (
            isinstance(X, pd.DataFrame)
            or is_instance(X, "torch", "Tensor")
            or is_instance(X, "cupy", "ndarray")
        )
        if keeps_kind:
            # A model from a file has no record of names but its own, by which it matches columns.
            if reset or hasattr(self, "n_features_in_"):
                validate_data(self, X, reset=reset, skip_check_array=True)
            elif isinstance(X, pd.DataFrame) and self._output_gets_names():
                self._require_own_columns(X)
            return X
        # scikit-learn would drop a mask, and take what lies under it for data.
        X = with_nan(X) if np.ma.is_masked(X) else X
        kinds = (np.float64, np.float32)
        return validate_data(self, X, reset=reset, dtype=kinds, ensure_all_finite="allow-nan")

    def _output_gets_names(self) -> bool:
        asked = getattr(self, "_sklearn_output_config", {})
        return bool(asked.get("transform", get_config()["transform_output"]) != "default")

    def _require_own_columns(self, frame: pd.DataFrame) -> None:
        """scikit-learn names the output's columns by place, whatever they hold."""
        labels = self._model.model.column_labels
        if labels and texts_of(frame.columns) != labels:
            raise InputError("under `set_output`, give the columns of `get_feature_names_out()`")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def load_model(path: FilePath, **parameters: Any) -> Imputer:
    """A fitted `Imputer`, from a file of `Imputer.save` or `gapless fill --save`.

    `parameters` say how tables are read and where it runs, such as `time_axis=0`.
    """
    imputer = Imputer(**parameters)
    imputer._model = _Model(_core.Model.load(os.fsencode(path_word(path))))
    return imputer
