"""What the functions give back besides tables."""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(repr=False, eq=False)
class Result:
    """It prints as the command's summary does, and a notebook shows its report."""

    summary: dict[str, Any]
    """What the command prints with --json."""
    text: str
    page: str | None
    """The report. One is made in a notebook, or with `report=True` or a path."""

    def __repr__(self) -> str:
        return self.text.rstrip()

    def _repr_html_(self) -> str | None:
        if self.page is None:
            return None
        return (
            '<iframe sandbox="allow-scripts" style="width:100%;height:44em;border:0" '
            f'srcdoc="{html.escape(self.page)}"></iframe>'
        )


@dataclass(repr=False, eq=False)
class Filled(Result):
    """The bounds are there if a `level` was given."""

    filled: Any
    lower: Any = None
    upper: Any = None


@dataclass(repr=False, eq=False)
class Comparison(Result):
    scores: "pd.DataFrame"


@dataclass(repr=False, eq=False)
class Anomalies(Result):
    events: "pd.DataFrame"
    normal: Any


@dataclass(repr=False, eq=False)
class Separated(Result):
    clean: Any
    sparse: Any


@dataclass(repr=False, eq=False)
class SeparatedFrames(Result):
    background: Any
    foreground: Any
    mask: Any


@dataclass(repr=False, eq=False)
class Features(Result, Mapping[str, Any]):
    """The features by name. A graph also has those of its vertices and edges."""

    vertices: "pd.DataFrame | None" = None
    edges: "pd.DataFrame | None" = None

    def __getitem__(self, name: str) -> Any:
        return self.summary["features"][name]

    def __iter__(self) -> Iterator[str]:
        yield from self.summary["features"]

    def __len__(self) -> int:
        return len(self.summary["features"])


@dataclass(repr=False, eq=False)
class Mapped(Result):
    targets: "pd.DataFrame"


@dataclass(repr=False, eq=False)
class Loads(Result):
    loads: "pd.DataFrame"


@dataclass(repr=False, eq=False)
class Route(Result):
    stops: "pd.DataFrame"
    importance: "pd.DataFrame | None"
