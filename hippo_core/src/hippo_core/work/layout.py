"""Lines of code as they stay when a formatter has been at them."""

from codecs import BOM_UTF8

_LAYOUT = b" \t\r\"'`\\*_,;()"


def lines_of(text: bytes) -> list[bytes]:
    """Without what formatters change: white space, quotes, emphasis, commas and the like."""
    # A notebook holds each line as a JSON string.
    plain = text.replace(b'\\n",\n', b"\n").replace(BOM_UTF8, b"")
    return plain.translate(None, _LAYOUT).split(b"\n")
