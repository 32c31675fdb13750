"""The images and streams that `separate` reads, refuses and writes."""

import gzip
import subprocess
from pathlib import Path

import numpy as np
import pytest
from frames import luma_of, pgm, png, read_luma, read_png, texture, write_folder, y4m

GREY = texture(shape=(9, 13))
RGB = np.dstack([texture(seed, (9, 13)) for seed in range(3)])
DEEP = (GREY.astype(int) * 257).astype(">u2")
JPEG = (Path(__file__).parent / "data" / "street.jpg").read_bytes()


def refusal(gapless, line):
    """The message, having checked that nothing appeared or changed."""

    def tree():
        return {path: path.is_dir() or path.read_bytes() for path in Path().rglob("*")}

    before = tree()
    message = gapless("separate " + line, status=2).stderr
    assert tree() == before
    return message


def as_read(gapless, name):
    """With an alpha of 1 nothing is foreground, so the background is the image itself."""
    summary = gapless.json(f"separate {name} -o out --alpha 1 --gap 1e-6")
    return read_png(next(Path("out/background").iterdir())), summary["warnings"]


IMAGES = {
    "plain.png": (png(GREY), GREY),
    "deep.png": (png(DEEP), GREY),
    "interlaced.png": (png(RGB, 2, interlaced=True), RGB),
    "alpha.png": (png(np.dstack([RGB, GREY]), 6), RGB),
    "grey-alpha.PNG": (png(np.dstack([GREY, 0 * GREY]), 4), GREY),
    "palette.png": (png(np.arange(117, dtype=np.uint8).reshape(9, 13), 3, RGB.tobytes()), RGB),
    "packed.pgm.gz": (gzip.compress(pgm(GREY)), GREY),
    "deep.pgm": (b"P5 13 9 65535\n" + DEEP.tobytes(), GREY),
    "text.pgm": (b"P2\n# made\n13 9\n255\n" + " ".join(map(str, GREY.flat)).encode(), GREY),
    "colour.ppm": (b"P6\n13 9\n255\n" + RGB.tobytes(), RGB),
    "misnamed.jpg": (png(GREY), GREY),
}


@pytest.mark.parametrize("name", IMAGES)
def test_images(gapless, name):
    content, expected = IMAGES[name]
    write_folder("in", {name: content})
    found, warnings = as_read(gapless, "in")
    assert found.shape == expected.shape and (found == expected).all()
    assert Path("out/mask", name.split(".")[0] + ".png").exists()
    assert len(warnings) == name.startswith("deep")


def test_jpeg(gapless):
    gapless("generate video --rows 36 --columns 48 --frames 1 --noise 0 -o made")
    Path("street.jpg").write_bytes(JPEG)
    found, _ = as_read(gapless, "street.jpg")
    assert abs(found.astype(int) - read_png(Path("made/000001.png"))).mean() < 6


@pytest.mark.parametrize(
    ("fields", "rest", "frame"),
    [
        ("", 2 * 7 * 5, GREY),
        ("C420mpeg2 It XYSCSS=420MPEG2", 2 * 7 * 5, GREY),
        ("C422 A0:0", 2 * 7 * 9, GREY),
        ("C411", 2 * 4 * 9, GREY),
        ("C444alpha Im", 3 * 13 * 9, GREY),
        ("C420p10", 4 * 7 * 5, GREY.astype("<u2") * 4),
        ("Cmono16 XCOLORRANGE=FULL", 0, DEEP.astype("<u2")),
    ],
)
def test_streams_of_odd_size(gapless, fields, rest, frame):
    stream = y4m([frame] * 3, fields, bytes([1]) * rest, b"FRAME Itpp Xnote=1\n")
    Path("in.y4m.gz").write_bytes(gzip.compress(stream[:50]) + gzip.compress(stream[50:]))
    gapless("separate in.y4m.gz -o out.y4m")
    shown = read_luma(Path("out.y4m"))
    assert shown.shape == (3, 9, 39) and (shown[:, :, :13] == GREY).all()


@pytest.mark.parametrize(
    ("fields", "colour"), [("", (81, 90, 240)), ("XCOLORRANGE=FULL", (76, 85, 255))]
)
def test_red_in_either_range(gapless, fields, colour):
    chroma = bytes([colour[1]] * 4 + [colour[2]] * 4)
    Path("in.y4m").write_bytes(
        y4m([np.full((4, 4), colour[0], np.uint8)], f"C420jpeg {fields}", chroma)
    )
    found, _ = as_read(gapless, "in.y4m")
    assert abs(found.astype(int) - (255, 0, 0)).max() <= 1


def test_a_folder_is_read_in_natural_order(gapless):
    names = ["f2.pgm", "F9.pgm", "f010.pgm", "f11.pgm", "f100.pgm"]
    files = {name: pgm(GREY + index) for index, name in enumerate(names)}
    write_folder("in", files | {"._f2.pgm": b"junk", "notes.txt": b""})
    assert "notes.txt" in gapless.json("separate in -o out.y4m")["warnings"][0]
    assert list(read_luma(Path("out.y4m"))[:, 0, 0] - GREY[0, 0]) == [0, 1, 2, 3, 4]


BAD_IMAGES = {
    "cut.jpg": (JPEG[:-40], "cannot be decoded"),
    "cut.png": (png(GREY)[:-20], "cut short"),
    "flipped.png": (png(GREY)[:50] + b"\xff\xff" + png(GREY)[52:], "damaged"),
    "vast.png": (png(GREY, size=(900000, 900000)), "900000 x 900000"),
    "cut.pgm": (pgm(GREY)[:-1], "cut short"),
    "empty.png": (b"", "is empty"),
    "text.png": (b"<html>", "is no PNG"),
    "small.pgm": (pgm(GREY[:5]), "is 13 x 5"),
    "0.png": (png(GREY), "same stem"),
}


@pytest.mark.parametrize("name", BAD_IMAGES)
def test_a_bad_image_is_named(gapless, name):
    content, cause = BAD_IMAGES[name]
    write_folder("in", {"0.pgm": pgm(GREY), name: content})
    message = refusal(gapless, "in --dictionary in/0.pgm -o out")
    assert f"in/{name}" in message and cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (y4m([GREY] * 3)[:-1], "frame 3: the stream is cut short"),
        (y4m([GREY] * 3) + b"FRA", "frame 4: the stream is cut short"),
        (gzip.compress(y4m([GREY] * 3))[:-6], "cut short"),
        (y4m([GREY, GREY[:5], GREY, GREY]), "damaged"),
        (y4m([GREY], "C440"), "440"),
        (b"YUV4MPEG2 W13 H9\n", "no frame"),
        (b"YUV4MPEG2 W13\nFRAME\n", "lacks a size"),
        (b"YUV4MPEG2 W99999 H99999\nFRAME\n", "99999 x 99999"),
        (b"\0\0\0 ftypisom", "ffmpeg"),
        (b"", "is empty"),
    ],
    ids=range(10),
)
def test_a_bad_stream_is_named(gapless, content, cause):
    Path("in.y4m").write_bytes(content)
    message = refusal(gapless, "in.y4m -o out.y4m")
    assert "in.y4m" in message and cause in message


def test_whole_frames_before_a_cut_still_reach_a_pipe(gapless):
    command = [gapless.program, "separate", "-"]
    done = subprocess.run(command, input=y4m([GREY] * 3)[:-1], capture_output=True, timeout=600)
    assert done.returncode == 2 and b"standard input, frame 3" in done.stderr
    assert len(luma_of(np.frombuffer(done.stdout, np.uint8))) == 2


def test_bad_requests_lose_nothing(gapless):
    write_folder("out/mask", {"a.png": png(GREY)})
    write_folder("small", {"b.pgm": pgm(GREY[:5])})
    write_folder("links", {})
    Path("links/a.png").symlink_to("../out/mask/a.png")
    Path("in.y4m").write_bytes(y4m([GREY]))
    for line, cause in {
        "in.y4m --dictionary small -o new": "small/b.pgm: is 13 x 5",
        "out/mask -o out": "holds inputs",
        "links -o out": "holds inputs",
        "in.y4m --dictionary out/mask -o out/": "holds inputs",
        "in.y4m -o in.y4m": "also an input",
        "small --report small/b.pgm": "also an input",
        "in.y4m -o small/b.pgm": "name a folder",
        "in.y4m -o new.mp4": "name a folder",
        "in.y4m -o new/ --report new": "two outputs",
        "out -o new": "holds no PNG",
        "in.y4m -o new --columns 65": "--columns",
        "in.y4m -o new --alpha -1": "alpha",
        "in.y4m -o new --memory 1K": "--memory",
    }.items():
        assert cause in refusal(gapless, line), line


def test_a_second_run_replaces_only_its_own_files(gapless):
    write_folder("in", {"a.pgm": pgm(GREY)})
    write_folder("out/mask", {"a.png": b"old", "mine.png": b"mine"})
    assert "out/mask" in gapless.json("separate in -o out")["warnings"][0]
    assert Path("out/mask/mine.png").read_bytes() == b"mine"
    assert not read_png(Path("out/mask/a.png")).any()
    assert not list(Path("out").rglob(".*"))
