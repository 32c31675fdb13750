"""Changing a model or a key so that its checksums still hold."""

import json
import struct
import zlib

HEADER = struct.Struct("<8sIQI")


def rewrite_manifest(path, change):
    content = path.read_bytes()
    magic, version, size, _ = HEADER.unpack_from(content)
    manifest = json.loads(content[HEADER.size :][:size])
    change(manifest)
    text = json.dumps(manifest).encode()
    header = HEADER.pack(magic, version, len(text), zlib.crc32(text))
    path.write_bytes(header + text + content[HEADER.size + size :])
