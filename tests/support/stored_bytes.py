"""What a folder holds, for looking for text that should be gone."""

import zstandard


def everything_in(folder):
    data = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    magic = zstandard.FRAME_HEADER
    for frame in data.split(magic)[1:]:
        data += zstandard.ZstdDecompressor().decompressobj().decompress(magic + frame)
    return data
