"""The `gapless` command, which here also reads and writes Parquet."""

import os
import signal
import sys

from . import _core


def main() -> int:
    arguments = sys.argv[1:]
    wants_help = not {"-h", "--help"}.isdisjoint(arguments)
    if not wants_help and any(argument.lower().endswith(".parquet") for argument in arguments):
        from ._parquet import run_with_parquet

        return run_with_parquet(arguments)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.run_as_program([os.fsencode(argument) for argument in arguments])


if __name__ == "__main__":
    sys.exit(main())
