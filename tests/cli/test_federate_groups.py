import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from owners import Owners
from server import Server
from tables import low_rank, with_holes, write

DATA = Path(__file__).parent / "data"
FINGERPRINT = "d9c4bdf2-a79fc3bb-0e594d25-ef189fc0-1a5ef903-56698e8f-0781abfd-cb1f0a28"


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def three(gapless):
    return [gapless.json(f"identity -o {name}.key") for name in "abc"]


def test_an_identity_is_secret_and_never_replaced(gapless):
    told = gapless.json("identity -o me.key --name alice --seed 1")
    assert Path("me.key").stat().st_mode & 0o777 == 0o600
    secret = json.loads(Path("me.key").read_text())["secret"]
    assert secret not in json.dumps(told) + Path("me.pub").read_text()
    assert gapless.json("identity -o other.key --seed 1")["key"] != told["key"]
    assert "me.key: it exists" in gapless.refuses("identity -o me.key")
    assert "me.pub: it exists" in gapless.refuses("identity -o me.secret")
    assert "ASCII" in gapless.refuses("identity -o new.key --name <b>")
    assert "me.key" in gapless.refuses("identity -o -")
    assert "absent" in gapless.refuses("identity -o absent/new.key")


def test_every_owner_makes_the_same_group(gapless, three):
    told = gapless.json("group a.pub b.pub c.pub -o one.json")
    assert [owner["key"] for owner in told["owners"]] == [owner["key"] for owner in three]
    gapless("group c.pub a.pub b.pub -o two.json")
    assert Path("one.json").read_bytes() == Path("two.json").read_bytes()
    assert told["fingerprint"] in gapless("group one.json").stdout
    gapless("identity -o d.key")
    larger = gapless.json("group one.json d.pub -o one.json")
    assert len(larger["owners"]) == 4
    assert larger["fingerprint"] != told["fingerprint"]


def test_unsound_groups_are_refused(gapless, three):
    def refusal(**changes):
        write("x.pub", json.dumps(json.loads(Path("c.pub").read_text()) | changes))
        return gapless.refuses("group a.pub b.pub x.pub -o group.json")

    key = three[0]["key"]
    assert "3 to 128 owners" in gapless.refuses("group a.pub b.pub -o group.json")
    assert "a is listed twice" in gapless.refuses("group a.pub b.pub a.pub -o group.json")
    assert "c.key: it is a secret" in gapless.refuses("group a.pub b.pub c.key -o group.json")
    assert "not a group file" in gapless.refuses("group a.pub b.pub c.pub -o a.key")
    assert "a and c have one key" in refusal(key=key.upper())
    assert "a and c have one key" in refusal(key=key[:62] + f"{int(key[62:], 16) | 128:02x}")
    assert "two owners are named a" in refusal(name="a")
    assert "low order" in refusal(key="01" + "00" * 31)
    assert "64 hexadecimal" in refusal(key="abc")
    assert "newer gapless" in refusal(version=2)
    assert "x.pub: it is damaged" in refusal(key=7)


def test_an_identity_must_belong_to_a_sound_group(gapless, three, server):
    def refusal(identity):
        return gapless.refuses(
            f"federate x.csv --server {server.url} --group group.json --identity {identity}"
        )

    write("x.csv", "1,2", "3,")
    gapless("group a.pub b.pub c.pub -o group.json")
    gapless("identity -o d.key")
    assert "error: d.key: this identity is not in the group" in refusal("d.key")
    assert "public part" in refusal("a.pub")
    assert "absent.key" in refusal("absent.key")
    text = Path("a.key").read_text()
    write("cut.key", text[:-6])
    assert json.loads(text)["secret"][:20] not in refusal("cut.key")
    write("group.json", Path("group.json").read_text().replace('"b"', '"bb"'))
    assert "do not match its fingerprint" in refusal("a.key")


def test_files_of_version_1_still_work(gapless, server):
    shutil.copy(DATA / "version1.group", "old.json")
    assert gapless.json("group old.json")["fingerprint"] == FINGERPRINT
    with Owners(gapless, server) as owners:
        shutil.copy(DATA / "version1.identity", "alice.key")
        shutil.copy(DATA / "version1.pub", "alice.pub")
        Path("alice.key").chmod(0o644)
        gapless("group alice.pub bob.pub carol.pub -o group.json")
        owners.deal(with_holes(low_rank(30, 12, 1), 0.2))
        told = owners.run("--rank 1 --ridge 1")
    assert not np.isnan(owners.filled()).any()
    assert any("chmod 600" in warning for warning in told[0]["warnings"])
