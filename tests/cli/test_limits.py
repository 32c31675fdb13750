"""Input past a stated limit is refused within a small address space."""

import gzip
import resource
import struct
import zlib
from pathlib import Path

import pytest

MIB = 1 << 20


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (512 * MIB, 512 * MIB))


def png(width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"\0" * 9))


def progressive_jpeg(scans):
    """One grey block, whose mean is sent again in every scan."""

    def segment(marker, data):
        return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data

    quantisation = segment(0xDB, b"\0" + b"\1" * 64)
    frame = segment(0xC2, struct.pack(">BHH", 8, 8, 8) + b"\1\1\x11\0")
    code = segment(0xC4, b"\0\1" + b"\0" * 16)
    scan = segment(0xDA, b"\1\1\0\0\0\0") + b"\x7f"
    return b"\xff\xd8" + quantisation + frame + code + scan * scans + b"\xff\xd9"


def npy(shape, padding=0):
    text = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}" + " " * padding
    return b"\x93NUMPY\2\0" + struct.pack("<I", len(text)) + text.encode() + b"\0" * 8


def model(manifest):
    magic_and_version = (Path(__file__).parent / "data" / "version1.model").read_bytes()[:12]
    return magic_and_version + struct.pack("<QI", len(manifest), zlib.crc32(manifest)) + manifest


def graphml(doctype, body):
    return f'<?xml version="1.0"?>{doctype}<graphml>{body}</graphml>'.encode()


def many_nodes(before):
    return before + "<graph>" + "".join(f'<node id="{at}"/>' for at in range(5000)) + "</graph>"


TABLE = "inspect x"
NETWORK = "load demand.csv --network x"
FRAMES = "separate frames -o out"
MARKET = b"%%MatrixMarket matrix coordinate real general\n"
LONG_TEXT = "v" * MIB
CASES = {
    "gzip": (TABLE, lambda: gzip.compress(b"1,2\n" * MIB) * 2500, "gunzip"),
    "long line": (TABLE, lambda: b"a,b\n1,2\n" + b"7" * (65 * MIB), "64 MiB"),
    "fields": (TABLE, lambda: b"a," * (16 * MIB), "1048576"),
    "fields in a row": (TABLE, lambda: b"a,b\n" + b"1,2\n" * 999 + b"1," * (16 * MIB), "fields"),
    "spaced fields": (TABLE, lambda: b"1 " * (2 * MIB), "1048576"),
    "market line": (TABLE, lambda: MARKET + b"1 " * (16 * MIB), "line 2"),
    "market size": (TABLE, lambda: MARKET + b"2000000000 2000000000 1\n1 1 1\n", "100000000"),
    "npy header": (TABLE, lambda: npy((1,), 2 * MIB), "64 KiB"),
    "npy shape": (TABLE, lambda: npy((1 << 40, 1 << 40)), "promises"),
    "json": (TABLE, lambda: b'{"status":"success","data":' + b"[" * (9 * MIB), "64"),
    "xport": (TABLE, lambda: b"<xport>" + b"<a>" * (3 * MIB), "64"),
    "model": ("predict x demand.csv", lambda: model(b"[" * (20 * MIB)), "nests"),
    "gml": (NETWORK, lambda: b"graph [ " + b"a [ " * MIB, "64 levels"),
    "tntp": (NETWORK, lambda: b"<NUMBER OF ZONES> 1\n" + b"1 " * (16 * MIB), "1048576"),
    "graphml": (NETWORK, lambda: graphml("", "<a>" * (3 * MIB)), "64"),
    "outside entity": (
        NETWORK,
        lambda: graphml('<!DOCTYPE g [<!ENTITY e SYSTEM "demand.csv">]>', "&e;"),
        "entity",
    ),
    "outside dtd": (NETWORK, lambda: graphml('<!DOCTYPE g SYSTEM "demand.csv">', "&e;"), "entity"),
    "dtd default": (
        NETWORK,
        lambda: graphml(
            f'<!DOCTYPE g [<!ATTLIST edge source CDATA "{LONG_TEXT}">]>', "<edge/>" * 999
        ),
        "default",
    ),
    "key default": (
        NETWORK,
        lambda: graphml("", many_nodes(f'<key id="k"><default>{LONG_TEXT}</default></key>')),
        "limit",
    ),
    "png size": (FRAMES, lambda: png(60_000, 60_000), "8192 x 8192"),
    "png without pixels": (FRAMES, lambda: png(8192, 8192), "cut short"),
    "jpeg scans": (FRAMES, lambda: progressive_jpeg(101), "100 scans"),
    "pgm size": (FRAMES, lambda: b"P5 60000 60000 255\n", "8192 x 8192"),
    "y4m size": ("separate x -o out", lambda: b"YUV4MPEG2 W60000 H60000\n", "8192 x 8192"),
}


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused(gapless, case):
    line, make, cause = CASES[case]
    Path("demand.csv").write_text("source,target,value\na,b,1\n")
    Path("frames").mkdir()
    path = Path("frames/0.png" if line == FRAMES else "x")
    path.write_bytes(make())
    done = gapless(line + " --device cpu --threads 1", status=2, preexec_fn=cap_memory)
    path.unlink()
    assert cause in done.stderr
