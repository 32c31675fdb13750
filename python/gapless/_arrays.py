"""Arrays of NumPy, SciPy, PyTorch and CuPy, to and from the library's tables."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core
from ._errors import InputError

Array = NDArray[Any]


def is_instance(value: object, module: str, name: str) -> bool:
    """A module that nobody has imported has no instances, so it is not imported here."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return any(is_instance(value, "scipy.sparse", name) for name in ("sparray", "spmatrix"))


def as_scipy(data: Any) -> Any:
    """A sparse array of PyTorch or CuPy as SciPy's, and anything else as it is."""
    if is_instance(data, "cupyx.scipy.sparse", "spmatrix"):
        return data.get()
    if not is_instance(data, "torch", "Tensor") or data.layout == sys.modules["torch"].strided:
        return data
    import scipy.sparse

    entries = data.detach().to_sparse_coo().coalesce()
    if entries.dense_dim():
        raise InputError("a sparse tensor must be sparse in all its dimensions")
    places = tuple(on_host(entries.indices())[0])
    return scipy.sparse.coo_array((on_host(entries.values())[0], places), shape=tuple(data.shape))


def on_host(data: Any) -> tuple[Array, Callable[[Array], Any]]:
    """Gives `data` as NumPy sees it, and a function that makes an array of its kind again."""
    if is_instance(data, "torch", "Tensor"):
        torch, device = sys.modules["torch"], data.device
        values = data.detach().cpu()
        values = values.float() if values.dtype == torch.bfloat16 else values
        return np.from_dlpack(values), lambda array: torch.from_dlpack(array).to(device)
    if is_instance(data, "cupy", "ndarray"):
        device = data.device

        def on_device(array: Array) -> Any:
            with device:
                return sys.modules["cupy"].asarray(array)

        return data.get(), on_device
    try:
        return np.asanyarray(data), lambda array: array
    except (TypeError, ValueError) as error:
        raise InputError(f"this {type(data).__name__} is no array of numbers: {error}") from None


def require_real(kind: np.dtype[Any]) -> None:
    if kind.kind not in "biufO":
        raise InputError(f"the values are of type {kind}; give real numbers, with NaN for holes")


def require_exact(array: Array) -> None:
    if array.dtype.kind in "iu" and array.size and (array.max() > 2**53 or array.min() < -(2**53)):
        raise InputError("whole numbers beyond 2^53 would be rounded; convert them to floats first")


def with_nan(array: Array) -> Array:
    """Floats with NaN for None, pandas' NA and what is masked. Plain numbers stay as they are."""
    if array.dtype.kind != "O" and not np.ma.is_masked(array):
        return array
    holes = np.ma.getmaskarray(array) | pd.isna(np.asarray(array))
    try:
        floats = np.where(holes, np.nan, array)
        return floats.astype(float) if floats.dtype.kind == "O" else floats
    except (TypeError, ValueError) as error:
        raise InputError(f"not all values are numbers: {error}") from None


def empty_table(shape: tuple[int, ...], is_single: bool) -> tuple[_core.Table, Array]:
    """The table, and a view of its cells."""
    table = (_core.Table.of_floats if is_single else _core.Table.of_doubles)(*shape)
    return table, table.arrays()[0].reshape(shape)


def dense_table(array: Array) -> _core.Table:
    require_real(array.dtype)
    if array.ndim != 2:
        raise InputError(f"a table has one or two dimensions, and this array has {array.ndim}")
    table, cells = empty_table(array.shape, array.dtype in (np.float32, np.float16))
    # A mask is applied in place, which saves a copy.
    cells[:] = with_nan(array) if array.dtype.kind == "O" else array
    if np.ma.is_masked(array):
        cells[np.ma.getmaskarray(array)] = np.nan
    return table


def sparse_table(matrix: Any) -> _core.Table:
    require_real(matrix.dtype)
    if matrix.ndim != 2 or matrix.shape[1] >= 2**31:
        raise InputError("a sparse table has two dimensions, and under 2^31 columns")
    rows = matrix.tocsr()
    rows.check_format()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    table = _core.Table.sparse(rows.shape[0], rows.shape[1], rows.nnz)
    for view, array in zip(table.arrays(), (rows.data, rows.indices, rows.indptr), strict=True):
        view[:] = array
    return table


def values_of(table: _core.Table) -> Any:
    """Shares the table's memory. Sparse only if the table is."""
    arrays = table.arrays()
    if len(arrays) == 1:
        return arrays[0].reshape(table.shape)
    import scipy.sparse

    return scipy.sparse.csr_array(tuple(arrays), shape=table.shape)
