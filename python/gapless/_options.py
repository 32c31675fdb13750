"""The keywords of each function, and how they become words of a command line."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal, TypedDict

import numpy as np

FilePath = str | os.PathLike[str]
Span = str | float | timedelta
Names = str | Sequence[str]


class Running(TypedDict, total=False):
    device: str
    threads: int
    memory: str | int
    seed: int
    progress: bool | Callable[[str, float], object]


class Reported(Running, total=False):
    report: bool | FilePath


class Dialect(TypedDict, total=False):
    encoding: str
    delimiter: str
    decimal: str
    skip: int
    header: bool


class Times(TypedDict, total=False):
    time: str
    timezone: str
    date_order: Literal["dmy", "mdy", "ymd"]


class Reading(Dialect, Times, total=False):
    key: Names
    row: str
    column: str
    value: Names
    ignore: Names
    missing: float | str | Sequence[float | str]
    duplicates: Literal["mean", "sum", "last"]
    step: Span
    counter: bool
    counter_bits: Literal[32, 64]
    time_axis: Literal[0, 1]


class Bounds(TypedDict, total=False):
    rank: int
    ridge: float
    min: float
    max: float


class Tuning(Bounds, total=False):
    effort: Literal["fast", "normal"]
    period: Span
    max_gap: Span
    no_offsets: bool
    precision: Literal["float32", "float64"]
    tolerance: float
    als_step: Literal["auto", "exact", "iterative"]
    batch: int
    epochs: int
    parts: int
    partition: Literal["hash", "even", "kmeans", "mixture", "random"]
    hashes: int
    level: float


class Remote(TypedDict, total=False):
    server: str
    token_file: FilePath
    ca_cert: FilePath
    patience: Span


class Masking(TypedDict, total=False):
    key_file: FilePath
    public: FilePath
    public_count: int


class InspectOptions(Running, Reading):
    pass


class CompareOptions(Reported, Reading, Tuning):
    pass


class FillOptions(CompareOptions, Remote, Masking, total=False):
    method: str
    output: FilePath
    cells: FilePath
    save: FilePath
    checkpoint: FilePath
    join: str
    owners: int


class AnomalyOptions(Reported, Reading, total=False):
    top: int
    per_day: float
    model: FilePath
    save: FilePath


class SeparateOptions(Reported, Reading, total=False):
    output: FilePath
    alpha: float
    gap: float
    columns: int
    threshold: float
    renew: int
    settle: int
    iterations: int
    rho: float
    solver: Literal["fast", "reference"]
    precision: Literal["float32", "float64"]


class FeatureOptions(Reported, total=False):
    as_: Literal["matrix", "graph", "tensor"]
    directed: bool
    order: int
    index_base: Literal[0, 1]
    header_lines: int
    only: Names
    line_size: int
    cache_lines: int
    advise: bool
    measure: bool
    images: FilePath
    min_size: int
    max_size: int
    hops: int
    samples: int
    exact: bool
    katz_alpha: float


class MapOptions(Reported, Dialect, total=False):
    value: Names
    allow_unknown: bool
    op: Literal["sum", "min", "max", "mean", "count"]
    precision: Literal["auto", "float32", "float64", "int64"]
    racy: bool


class NetworkOptions(Reported, Dialect, Times, total=False):
    source: str
    target: str
    value: str
    cost: str
    capacity: str
    node_name: str
    toll_weight: float
    distance_weight: float


class LoadOptions(NetworkOptions, total=False):
    duplicates: Literal["mean", "sum", "last"]
    equilibrium: bool
    gap: float
    max_iterations: int


class RouteOptions(NetworkOptions, total=False):
    end: str
    to: object
    slot: Span
    period: Span
    cost_unit: Span
    min_trips: int
    count_once: bool
    pickups: bool


class MaskOptions(Running, Reading, Masking):
    pass


class AuditOptions(Reported, Reading, Masking):
    pass


class FederateOptions(Reported, Reading, Bounds, Remote, total=False):
    output: FilePath
    group: FilePath
    identity: FilePath
    wait: Span


class GenerateOptions(Running, total=False):
    output: FilePath
    truth: FilePath
    rows: int
    columns: int
    rank: int
    known: float
    noise: float
    events: int
    precision: Literal["float32", "float64"]
    frames: int
    nodes: int
    capacity: float
    grey: bool


class ServeOptions(TypedDict, total=False):
    device: str
    threads: int
    memory: str | int
    seed: int
    host: str
    port: int
    token_file: FilePath
    cert: FilePath
    cert_key: FilePath
    public: FilePath
    public_count: int
    max_job: str | int
    max_held: str | int
    max_rank: int
    max_queue: int
    max_connections: int
    max_idle: Span
    max_run: Span
    expiry: Span


def path_word(path: FilePath) -> str:
    """Such that it passes neither for an option nor for the name of something held."""
    word = os.fspath(path)
    return f"./{word}" if word.startswith(("-", "<")) else word


def _spell(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{value.total_seconds()}s"
    if isinstance(value, os.PathLike):
        return path_word(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return ",".join(map(_spell, value))
    return str(value)


def option_words(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        option = "--" + name.rstrip("_").replace("_", "-")
        if isinstance(value, np.timedelta64):
            value = f"{value / np.timedelta64(1, 's')}s"
        elif isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "biuf":
            value = value.tolist()
        if name == "header" and isinstance(value, bool):
            value = "yes" if value else "no"
        if value is True:
            words.append(option)
        elif value is not None and value is not False and (spelled := _spell(value)):
            words.append(f"{option}={spelled}")
    return words
