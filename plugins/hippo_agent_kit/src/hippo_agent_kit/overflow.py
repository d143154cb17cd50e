"""Recognises the ways in which a server or a program says that a prompt is too long."""

import re

CONTEXT_ADVICE = (
    "tell hippo how many tokens the model holds, with `hippo config set context_window TOKENS`, "
    "or give it a larger window"
)

OVERFLOW = re.compile(
    r"(?i)context[ _-](length|size|window|limit)|maximum (model|prompt) length"
    r"|(prompt|input)[ _](is )?too[ _](long|large)|request_too_large"
    r"|input token count.*exceeds|input exceeds the maximum length"
)
