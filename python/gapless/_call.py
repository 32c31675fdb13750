"""One run of a command, in this process."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from . import _core
from ._errors import DataWarning, Error, OptionError, in_keywords
from ._options import Reading, option_words, path_word
from ._progress import ProgressBar, is_in_notebook
from ._results import Result


def warn_caller(message: str) -> None:
    level = 1
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(message, DataWarning, stacklevel=level)


def progress_of(wish: Any) -> Callable[[str, float], object] | None:
    """Whatever the option `progress` asks to have called."""
    if callable(wish):
        return wish  # type: ignore[no-any-return]
    return ProgressBar() if wish and ProgressBar.can_show() else None


class Call:
    """Tables go in and out through `held`, and whatever needs a reader through temporary files."""

    def __init__(self, command: str, options: Mapping[str, Any], keywords: type) -> None:
        for name in options.keys() - keywords.__annotations__.keys():
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        self.options = {name: value for name, value in options.items() if value is not None}
        self.held = _core.Held()
        self.resources = ExitStack()
        self._command = command
        self._can_report = "report" in keywords.__annotations__
        self._folder: str | None = None
        self._roles: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resources.close()

    def file(self, name: str) -> str:
        """A path that lasts as long as the call. Messages name it by its stem."""
        if self._folder is None:
            self._folder = self.resources.enter_context(TemporaryDirectory(prefix="gapless-"))
        path = os.path.join(self._folder, name)
        self._roles[path] = f"<{Path(name).stem}>"
        return path

    def wants_page(self) -> bool:
        return bool(self.options.get("report", self._can_report and is_in_notebook()))

    def take(self, name: str) -> _core.Table:
        table = self.held.take(name)
        assert table is not None, name
        return table

    def run(self, *inputs: str, **options: object) -> Result:
        options = self.options | options
        show = progress_of(options.pop("progress", True))
        report: Any = options.pop("report", self.wants_page())
        page = report and (self.file("report.html") if report is True else path_word(report))
        words = [self._command, *inputs, *option_words(options | {"report": page})]
        # The system would cut a path off there, and so open another file.
        if any("\0" in word for word in words):
            raise OptionError("a path or an option holds a null byte")
        for word in words:
            names_column = word.partition("=")[0].removeprefix("--") in Reading.__annotations__
            if word.lower().endswith(".parquet") and not names_column:
                raise OptionError(f"{word}: in Python, use pandas.read_parquet and to_parquet")
        try:
            text, facts = _core.call([os.fsencode(word) for word in words], self.held, show)
        except Error as error:
            raise type(error)(self._by_role(str(error))) from None
        finally:
            if isinstance(show, ProgressBar):
                show.wipe()
        summary = json.loads(self._by_role(facts))
        summary["warnings"] = [in_keywords(warning) for warning in summary["warnings"]]
        for warning in summary["warnings"]:
            warn_caller(warning)
        return Result(
            summary,
            self._by_role(text.decode(errors="replace")),
            Path(page).read_text("utf-8", "replace") if page and os.path.isfile(page) else None,
        )

    def _by_role(self, text: str) -> str:
        for path, role in self._roles.items():
            text = text.replace(path, role)
        return text
