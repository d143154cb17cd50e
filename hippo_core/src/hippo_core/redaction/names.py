"""What code and people call a secret. The NULs stand for the words in `languages`."""

PASSWORD_WORD = r"(?i:pass(?:word|wd|phrase|code)|\x00+P)"
"""As a sentence has it."""
PASSWORD = (
    rf"(?:{PASSWORD_WORD}|(?i:[_.-]pass|pwd|[_.]pw|_psk|(?:root|bind)pw"
    r"|(?:db|pg|ssh|smtp|admin|root|store|key|require)pass|masterauth))"
)
"""As the end of a name has it."""
MAYBE_PASSWORD = r"(?i:(?:\b|\\+[nt])(?:pass|pw|psk|mdp|clave|parola|parole|geheim|sandi))"
"""Words that have other meanings too."""

SECRET = (
    r"(?i:secret(?:[ _-]?key(?:_base)?)?|(?:api|access|private|account|master|signing|encryption"
    r"|license|licence|subscription)[ _-]?key|(?:api|access|auth|refresh|session|bot)[ _-]?token"
    r"|\x00+S)"
)
MAYBE_SECRET = (
    r"(?i:token|[_-]auth|\bauth|credentials?|[?&-]sig(?:nature)?|key-data|\x00+K"
    r"|(?:app|auth|client|consumer|service|shared|priv|admin|jwt|hmac)[_-]?key|pepper)"
)
ANY = rf"(?:{PASSWORD}|{SECRET}|_TOKEN)"

HARMLESS = (
    r"(?i:(?:next|page|starting|continuation|idempotency|publickey)[_-]?token|public_key|cache_key"
    r"|(?:forgot|reset|change|show|hide|invalid|missing|enter)[_-]?password"
    r"|(?:first|second|single|multi|two|all|should|must|render|high|low|last|next)[_.-]pass\b)"
)
"""Names that only end like a secret's."""
DESCRIBING = (
    r"(?i:[\w.-]*?(?:file|path|dir|name|ids?|ur[il]|arn|ref|len(?:gth)?|type|version|policy|field"
    r"|label|hash|digest|regexp?|pattern|format|algorithm|encryption|prefix|header|chars|ttl|_at"
    r"|expir[a-z]+|date|time|method|class|env|var|model|endpoint|host"
    r"|project|bucket|region|namespace|timeout)\b)"
)
"""How a name goes on that describes a secret and holds none."""
