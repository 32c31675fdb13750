"""What `separate` finds in frames, and how it behaves on a live stream."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from frames import (
    f_measure,
    filmed,
    highway_score,
    luma_of,
    pgm,
    read_folder,
    read_luma,
    texture,
    write_folder,
    y4m,
)
from test_real_data import DATA


def masks_of(gapless, frames, options=""):
    Path("in.y4m").write_bytes(y4m(frames))
    summary = gapless.json(f"separate in.y4m -o out {options}")
    return read_folder(Path("out/mask")) > 0, summary


def to_and_fro(count):
    return [abs(2 * frame % 64 - 32) for frame in range(count)]


def start_live(gapless):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([gapless.program, "separate", "-", "-o", "-"], **pipes)


@pytest.mark.parametrize("kind", ["--grey --noise 0.03", "--seed 1"])
def test_a_street_under_changing_light(gapless, kind):
    gapless(f"generate video --rows 72 --columns 96 --frames 260 -o in.y4m --truth true {kind}")
    summary = gapless.json("separate in.y4m -o out --report page.html")
    assert f_measure(read_folder(Path("out/mask")) > 0, read_folder(Path("true")) > 0) > 0.9
    assert summary["frames"] == 260 and summary["cuts"] == 0 and summary["warnings"] == []
    assert summary["gap"] <= 1e-3 and summary["frames_per_second"] > 0
    assert Path("page.html").read_text().count("data:image/png;base64,iVBORw0KGgo") >= 5


def test_a_live_run_keeps_the_latest_light_when_it_learns(gapless):
    gapless("generate video --rows 54 --columns 96 --frames 320 -o in.y4m --truth true.y4m")
    stream = subprocess.check_output([gapless.program, "separate", "in.y4m", "--quiet"])
    foreground = luma_of(np.frombuffer(stream, np.uint8))[260:, :, 192:]
    assert f_measure(foreground > 24, read_luma(Path("true.y4m"))[260:] > 0) > 0.75


def test_highway(gapless):
    highway = DATA / "images" / "highway"
    if not highway.exists():
        pytest.skip("images/highway is not at hand; set GAPLESS_DATA")
    gapless(f"separate {highway}/input -o out")
    # The left third of a stream is its input, which turns the labels into plain bytes.
    truth = highway / "truth"
    gapless(f"separate {truth} --dictionary {truth}/gt000700.png --gap 0.9 -o labels.y4m")
    labels = read_luma(Path("labels.y4m"))[:, :, :320]
    assert highway_score(read_folder(Path("out/mask")), labels) >= 0.88


def test_what_moves_does_not_leak_into_the_background(gapless):
    frames, truth = filmed([texture()] * 400, to_and_fro(400))
    masks, _ = masks_of(gapless, frames)
    assert f_measure(masks, truth) > 0.97
    errors = read_folder(Path("out/background"))[-20:].astype(float) - texture()
    assert abs(errors).mean() < 2 and abs(errors).max() < 12
    assert read_folder(Path("out/foreground"))[truth].min() > 70


def test_renewal_follows_light_that_the_dictionary_never_saw(gapless):
    shade = np.linspace(0, 1, 40)
    frames, truth = filmed(
        [texture() * (1 - step / 500 * shade) for step in range(300)], to_and_fro(300)
    )
    write_folder("empty", {"0.pgm": pgm(texture()), "1.pgm": pgm(texture())})
    errors = []
    for options in ("", "--renew 10"):
        masks, _ = masks_of(gapless, frames, f"--dictionary empty {options}")
        errors.append(read_folder(Path("out/foreground"))[250:][~truth[250:]].mean())
    assert errors[0] > 2 * errors[1]
    assert f_measure(masks[200:], truth[200:]) > 0.95


def test_a_cut_is_recovered_from_and_a_flash_or_a_lamp_is_none(gapless):
    scenes = [texture()] * 280 + [texture() * 1.4] * 20 + [texture(1)] * 80
    scenes[275] = np.full((24, 40), 250)
    frames, truth = filmed(scenes, to_and_fro(380))
    masks, summary = masks_of(gapless, frames)
    assert summary["cuts"] == 1
    for part in (slice(276, 300), slice(322, 380)):
        assert f_measure(masks[part], truth[part]) > 0.95


@pytest.mark.parametrize("cut", [3, 30, 100, 190])
def test_a_cut_among_the_frames_that_are_learned_from(gapless, cut):
    frames, truth = filmed([texture()] * cut + [texture(1)] * (200 - cut), to_and_fro(200))
    masks, _ = masks_of(gapless, frames)
    for part in (slice(10, cut), slice(cut + 22, 200)):
        assert not truth[part].any() or f_measure(masks[part], truth[part]) > 0.9


def test_a_thing_that_stands_settles(gapless):
    frames, truth = filmed([texture()] * 350, [None] * 260 + [10] * 90)
    masks, _ = masks_of(gapless, frames, "--settle 40")
    assert f_measure(masks[260:295], truth[260:295]) > 0.97
    assert not masks[325:].any()


def test_a_thing_that_may_not_settle_leaves_the_background_alone(gapless):
    frames, truth = filmed([texture()] * 1300, [None] * 260 + [10] * 1040)
    Path("in.y4m").write_bytes(y4m(frames))
    gapless("separate in.y4m -o out.y4m --settle 0")
    errors = read_luma(Path("out.y4m"))[-1, :, 40:80].astype(float) - texture()
    assert abs(errors[truth[-1]].mean()) < 4


def test_the_ground_is_found_under_traffic_that_mostly_hides_it(gapless):
    frames, _ = filmed([texture() + 100] * 96, [None] * 96)
    random = np.random.default_rng(1)
    for frame in frames:
        is_hidden = np.repeat(random.random(10) < 0.6, 4)
        frame[8:10, is_hidden] = np.repeat(random.integers(0, 100, 10), 4)[is_hidden]
    masks_of(gapless, frames)
    errors = read_folder(Path("out/background"))[:, 8:10].astype(float) - texture()[8:10] - 100
    assert np.median(abs(errors)) < 4


def test_a_thing_may_grow_to_cover_most_of_the_frame_while_the_exposure_follows(gapless):
    gains = np.interp(range(340), [280, 290], [0.7, 1])
    frames, truth = filmed([(texture() + 100) * gain for gain in gains], [None] * 340)
    for step in range(80):
        truth[260 + step, :, : min(step, 26, 70 - step) * (step < 70)] = True
    frames[truth] //= 8
    masks, _ = masks_of(gapless, frames)
    assert f_measure(masks, truth) > 0.98


def test_a_thing_that_stood_for_a_while_is_not_learned(gapless):
    frames, truth = filmed([texture() + 100] * 96, [None] * 96)
    truth[:12, :, 10:18] = True
    frames[truth] //= 8
    masks, _ = masks_of(gapless, frames)
    assert f_measure(masks, truth) > 0.97


def test_a_dim_scene_has_a_lower_threshold(gapless):
    frames, truth = filmed([texture() + 50] * 40, to_and_fro(40))
    masks, _ = masks_of(gapless, (frames / 16).round().astype(np.uint8))
    assert f_measure(masks, truth) > 0.9


def test_one_picture_of_a_mostly_dark_scene_is_dictionary_enough(gapless):
    scene = texture()
    scene[:, 14:] //= 12
    Path("empty.pgm").write_bytes(pgm(scene))
    frames, truth = filmed([scene] * 5, [20] * 5)
    masks, _ = masks_of(gapless, frames, "--dictionary empty.pgm")
    assert f_measure(masks, truth) > 0.97
    assert abs(read_folder(Path("out/background")).astype(float) - scene)[:, :, :14].mean() < 2


def test_black_bars_do_not_hide_the_noise(gapless):
    frames, truth = filmed([texture()] * 40, to_and_fro(40), noise=12)
    bars = ((0, 0), (0, 0), (30, 30))
    masks, _ = masks_of(gapless, np.pad(frames, bars))
    assert f_measure(masks, np.pad(truth, bars)) > 0.9


@pytest.mark.parametrize("shape", [(1, 1, 1), (2, 1, 7), (20, 3, 1), (20, 8, 8)])
def test_few_small_or_black_frames(gapless, shape):
    masks, _ = masks_of(gapless, np.zeros(shape, np.uint8))
    assert masks.shape == shape and not masks.any()


def test_threads_do_not_change_the_bytes(gapless):
    gapless("generate video --rows 120 --columns 160 --frames 24 -o in.y4m")
    for threads in (1, 3):
        gapless(f"separate in.y4m -o {threads}.y4m --device cpu --threads {threads}")
    assert Path("1.y4m").read_bytes() == Path("3.y4m").read_bytes()


def test_each_frame_leaves_before_the_next_arrives(gapless):
    frames, truth = filmed([texture()] * 40, to_and_fro(40))
    with start_live(gapless) as running:
        running.stdin.write(b"YUV4MPEG2 W40 H24 F30000:1001 Cmono\n")
        shown = b""
        for frame in frames:
            running.stdin.write(b"FRAME\n" + frame.tobytes())
            running.stdin.flush()
            shown += b"" if shown else running.stdout.readline()
            shown += running.stdout.read(6 + 3 * frame.size)
        rest, summary = running.communicate()
    assert running.returncode == 0 and rest == b"" and b"frames/s" in summary
    assert shown.startswith(b"YUV4MPEG2 W120 H24 F30000:1001 Cmono")
    given, background, foreground = np.split(luma_of(np.frombuffer(shown, np.uint8)), 3, axis=2)
    assert (given == frames).all()
    assert abs(background[20:].astype(float) - texture()).mean() < 2
    assert ((foreground[20:] > 40) == truth[20:]).all()


def test_a_reader_that_leaves_ends_it_quietly(gapless):
    reading, writing = os.pipe()
    os.close(reading)
    Path("in.y4m").write_bytes(y4m([texture()] * 30))
    command = [gapless.program, "separate", "in.y4m", "--quiet"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=600)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_ctrl_c_ends_the_wait_for_a_frame(gapless):
    with start_live(gapless) as running:
        running.stdin.write(y4m([texture()]))
        running.stdin.flush()
        running.stdout.readline()
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == -signal.SIGINT
