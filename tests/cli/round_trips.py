"""What the tests of masking share."""

import numpy as np
from tables import low_rank, with_holes, write_wide

QUICKLY = "--method als --effort fast"


def relative_error(found, truth):
    return np.linalg.norm(found - truth) / np.linalg.norm(truth)


def round_trip(gapless, name, output, reading="", masking="", filling=QUICKLY, ending="npy"):
    gapless(f"mask {name} --key-file my.key -o masked.{ending} {reading} {masking}")
    gapless(f"fill masked.{ending} -o completed.{ending} {filling}")
    return gapless.json(
        f"unmask completed.{ending} --original {name} --key-file my.key -o {output} {reading}"
    )


def write_data():
    """Writes data.csv, with 30% of it missing, and returns the whole."""
    whole = low_rank(200, 60, 3)
    write_wide("data.csv", with_holes(whole, 0.3), "id")
    return whole
