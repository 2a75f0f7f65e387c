"""Reads the text files that people hand us."""

import os

from wizard.errors import Refusal

SIZE_LIMIT = 1 << 20


def read_text(path: str) -> str:
    """Bytes that are not UTF-8 survive a round trip, so a kept comment stays as it was saved."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            os.set_blocking(file.fileno(), True)  # only opening a pipe must not wait
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > SIZE_LIMIT:
        raise Refusal(f"{path} is larger than the limit of 1 MB.")
    if b"\0" in data:
        raise Refusal(f"{path} is not UTF-8 text (is it UTF-16?). Save it as UTF-8.")
    return data.decode(errors="surrogateescape").removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_if_there(path: str) -> str:
    return read_text(path) if os.path.exists(path) else ""


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def checksum(text: str) -> str:
    """Tells edits from what was written. It is no defence against forgery."""
    import zlib

    return f"{zlib.crc32(encode(text)) >> 8:06x}"
