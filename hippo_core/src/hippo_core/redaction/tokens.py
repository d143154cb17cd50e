"""Secrets and payloads that their own shape gives away, wherever they stand."""

from hippo_core.redaction import values as judge
from hippo_core.redaction.syntax import ESCAPE, NEXT_LINE, START, Rule

_BASE64 = r"[A-Za-z0-9+/]"
_KEY_LABEL = r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BEGIN, _KEY_END = f"-{{4,5}} ?BEGIN {_KEY_LABEL}", f"-{{4,5}} ?END {_KEY_LABEL}"
_KEY_HEADERS = rf"(?:{NEXT_LINE}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*)*"
_KEY_GAP = rf"(?:{NEXT_LINE}| *)"
_KEY_LINE = r"(?:[A-Za-z0-9+/=]|\\+/)"
_KEY_BODY = rf"{_KEY_LINE}{{16,}}(?:(?:{NEXT_LINE}| ){_KEY_LINE}{{16,}})*"
_KEY_CLOSE = rf"(?:{_KEY_GAP}{_KEY_LINE}+){{0,2}}{_KEY_GAP}{_KEY_END}"
_PRIVATE_KEY = (
    rf"{_KEY_BEGIN}{_KEY_HEADERS}{_KEY_GAP}(?:{_KEY_LINE}*{_KEY_LINE}{_KEY_GAP}{_KEY_END}"
    rf"|{_KEY_BODY}(?:{_KEY_CLOSE})?)|{_KEY_BODY}{_KEY_CLOSE}"
)

_TOKENS = (
    ("aws-key", "A[KS]IA", r"[A-Z0-9]{16,}"),
    ("google-key", r"AIza|GOCSPX-|ya29\.|1//0", r"[\w-]{24,}(?:\.[\w-]{8,})*"),
    ("github-token", "gh[pousr]_|github_pat_", r"\w{20,}"),
    ("gitlab-token", "gl(?:pat|dt|rt|ptt|cbt|oas)-", r"[\w-]{20,}(?:\.\w{2}\.\w{9})?"),
    ("slack-token", r"xox[abeprs]-|xapp-", r"\d[\w-]{9,}"),
    ("stripe-key", "[sr]k_(?:live|test)_|whsec_", r"[A-Za-z0-9]{16,}"),
    ("anthropic-key", "sk-ant-", r"[\w-]{16,}"),
    ("openai-key", "sk-(?:proj|svcacct|admin)-", r"[\w-]{16,}"),
    ("api-key", "sk-|xai-|pplx-|gsk_|r8_", r"(?:or-v1-)?[A-Za-z0-9]{20,}[\w-]*"),
    ("npm-token", "npm_", r"[A-Za-z0-9]{30,}"),
    ("hippo-key", "hippo_key_", r"[0-9a-f]{32,}"),
    ("pypi-token", "pypi-Ag", r"[\w-]{20,}"),
    ("huggingface-token", "hf_", r"[A-Za-z0-9]{30,}"),
    ("age-key", "AGE-SECRET-KEY-", r"(?:PQ-)?1[A-Z0-9]{20,}"),
    ("age-key", "AGE-PLUGIN-PQ-", r"1[A-Z0-9]{20,}"),
    ("sendgrid-key", r"SG\.", r"[\w-]{20,}\.[\w-]{20,}"),
    ("token", r"do[opr]_v1_|shp(?:at|ss|ca)_|lin_api_|sbp_|ntn_|dapi", r"[A-Za-z0-9]{32,}"),
    ("token", r"hv[sb]\.|dckr_pat_|sntry[su]_|glsa_|tskey-|sb_secret_|ATATT", r"[\w=-]{24,}"),
    ("token", r"dp\.(?:pt|st|sa)\.|pscale_(?:pw|tkn)_|PMAK-|sq0(?:atp|csp)-", r"[\w.=-]{22,}"),
    ("token", r"xkeysib-|NRAK-|figd_|glc_|nvapi-|tvly-|pul-|rubygems_", r"[\w=-]*\d[\w=-]{24,}"),
    ("jwt", "eyJ", r"[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)*"),
)

_LETTER = r"A-Za-z0-9\x{c0}-\x{24f}"
_JUNK = r"\x01-\x06\x0e-\x1a\x1c-\x1f\x{fffd}"

TOKENS = (
    Rule("private-key", _PRIVATE_KEY, cue="PRIVATE KEY(?: BLOCK)? ?--"),
    *(
        Rule(kind, f"{START}((?:{prefix}){rest})", cue=f"(?:{prefix})[\\w-]")
        for kind, prefix, rest in _TOKENS
    ),
    Rule(
        "webhook",
        r"(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})",
        cue=r"hooks\.slack|/api/webhooks",
    ),
    Rule("token", r"/bot(\d{6,}:[\w-]{30,})", cue=r"/bot\d"),
)

PAYLOADS = (
    Rule(
        "email",
        rf"""://[^\s/"'\\]*@|\\+[nrtbf][+-]?@|(?:{ESCAPE})?"""
        rf"([{_LETTER}][{_LETTER}._%+-]*@(?:[{_LETTER}-]+\.)+(?:[a-z]{{2,}}|[A-Z]{{2,}})\b)",
        judge.address,
        cue=r"[^\s]@[^\s.@]+\.[\w-]",
    ),
    Rule("base64", rf";base64,({_BASE64}{{16,}}=*)", cue=";base64,"),
    Rule(
        "base64",
        rf"[\w+/-]{{200,}}=*|(?:{_BASE64}{{60,}}{NEXT_LINE}){{3,}}{_BASE64}{{60,}}"
        rf"=*(?:{NEXT_LINE}{_BASE64}+=+)?",
        judge.encoded,
        # Counting characters would triple the automaton. Base64 has one of these every 20 or so.
        cue=r"[a-z]\d[A-Z]|[A-Z]\d[a-z]|AAAA",
    ),
    Rule(
        "binary",
        rf"[{_JUNK}](?:[^{_JUNK}]{{0,8}}[{_JUNK}]){{15}}(?:[^{_JUNK}]{{0,32}}[{_JUNK}])*",
        cue=f"[{_JUNK}]",
    ),
)
