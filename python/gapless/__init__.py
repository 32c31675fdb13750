"""Fills the holes in measurements, finds anomalies, and puts demand onto links.

Each function is a command of `gapless`, and its keywords are that command's options:
`fill(frame, max_gap="2h")` is `gapless fill FILE --max-gap 2h`.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._errors import DataWarning, Error, InputError, OptionError
    from ._examples import devices, generate
    from ._features import features
    from ._fill import compare, fill, inspect
    from ._imputer import Imputer, load_model
    from ._mapping import Mapping, map_values
    from ._networks import link_loads, route
    from ._results import Result
    from ._separate import anomalies, separate
    from ._sharing import audit, federate, group, identity, mask, serve, unmask

    __version__: str

__all__ = [
    "DataWarning", "Error", "Imputer", "InputError", "Mapping", "OptionError", "Result",
    "anomalies", "audit", "compare", "devices", "features", "federate", "fill", "generate",
    "group", "identity", "inspect", "link_loads", "load_model", "map_values", "mask", "route",
    "separate", "serve", "unmask",
]  # fmt: skip

# Loaded at first use, so that the command starts without pandas, and `fill` without scikit-learn.
_MODULES = {
    "_errors": ("DataWarning", "Error", "InputError", "OptionError"),
    "_examples": ("devices", "generate"),
    "_features": ("features",),
    "_fill": ("compare", "fill", "inspect"),
    "_imputer": ("Imputer", "load_model"),
    "_mapping": ("Mapping", "map_values"),
    "_networks": ("link_loads", "route"),
    "_results": ("Result",),
    "_separate": ("anomalies", "separate"),
    "_sharing": ("audit", "federate", "group", "identity", "mask", "serve", "unmask"),
    "_core": ("__version__",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module 'gapless' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
