"""Arrays of PyTorch and CuPy that the library works on where they lie."""

import sys
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from . import _core
from ._arrays import is_instance

_usable_gpus = cache(_core.usable_gpus)


class Gpu:
    """The GPU that holds an array, and the caller's current stream there."""

    def __init__(self, array: Any) -> None:
        self._is_torch = is_instance(array, "torch", "Tensor")
        self._library = sys.modules["torch" if self._is_torch else "cupy"]
        self._device = array.device
        self.ordinal: int = self._device.index if self._is_torch else self._device.id
        self.name = f"cuda:{self.ordinal}"

    def selected(self) -> AbstractContextManager[Any]:
        """Makes it the current GPU, and afterwards restores the one that was."""
        cuda = self._library.cuda
        selection: AbstractContextManager[Any] = (cuda.device if self._is_torch else cuda.Device)(
            self.ordinal
        )
        return selection

    def place(self) -> _core.OnGpu:
        cuda = self._library.cuda
        if self._is_torch:
            return _core.OnGpu.of(self.ordinal, cuda.current_stream(self.ordinal).cuda_stream)
        return _core.OnGpu.of(self.ordinal, cuda.get_current_stream(self.ordinal).ptr)

    def empty(self, shape: tuple[int, ...], kind: str) -> Any:
        where = {"device": self._device} if self._is_torch else {}
        return self._library.empty(shape, dtype=getattr(self._library, kind), **where)

    def copy(self, array: Any, kind: str) -> Any:
        """Row after row."""
        if not self._is_torch:
            return array.astype(kind, order="C")
        layout = self._library.contiguous_format
        return array.detach().to(getattr(self._library, kind), copy=True, memory_format=layout)

    def contiguous(self, array: Any, kind: str) -> Any:
        """Row after row, and a copy only if it has to be."""
        is_laid_out = array.is_contiguous() if self._is_torch else array.flags.c_contiguous
        if not is_laid_out or kind_of(array) != kind:
            return self.copy(array, kind)
        return array.detach() if self._is_torch else array


def kind_of(array: Any) -> str:
    """Such as "float32", in any library."""
    return str(array.dtype).removeprefix("torch.")


def gpu_of(data: Any, device: str) -> Gpu | None:
    """None unless `data` is a dense array on a GPU that the option `device` leaves it on."""
    if is_instance(data, "torch", "Tensor"):
        if not data.is_cuda or data.layout != sys.modules["torch"].strided:
            return None
    elif not is_instance(data, "cupy", "ndarray"):
        return None
    gpu = Gpu(data)
    return gpu if device in ("auto", "cuda", gpu.name) and gpu.ordinal in _usable_gpus() else None
