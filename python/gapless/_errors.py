"""What goes wrong, as exceptions and warnings."""

import keyword
import re


class Error(Exception):
    """The base of all errors. Alone it means that the machine failed, as with a full disk."""


class InputError(Error, ValueError):
    """The data cannot be used as it is."""


class OptionError(Error, ValueError):
    """An option is out of range, or asks for a device that is not there."""


class DataWarning(UserWarning):
    """Something is odd, but did not stop the work."""


def in_keywords(message: str) -> str:
    """Spells the options that a message names as Python does."""

    def spell(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        value = f"={option[2][1:]}" if option[2] else ""
        return f"`{name}{'_' * keyword.iskeyword(name)}{value}`"

    return re.sub(r"(?<![^\s(])--(?!help)([a-z][a-z-]*)(=[\w-]+| \d+\b(?![.,]\d))?", spell, message)
