"""Passwords that code passes to a function, where only their position tells what they are."""

from hippo_core.redaction import values as judge
from hippo_core.redaction.names import PASSWORD
from hippo_core.redaction.syntax import BLANK, QUOTE, QUOTED, Rule

_OTHER = rf"""(?:(?:[^\s,()"'`\\]|{QUOTE}[^\n"'`\\]*{QUOTE}|\([^()\n]*\))+,{BLANK}*)"""
_BYTES = r"(?:[bu]|\[\]byte\()?"
_CHARACTERS = r"(?:\.(?:toCharArray|encode|getBytes)\(\))?"
_PASS = r"_?(?i:password|passphrase)"

# By how many arguments stand before the password.
_FUNCTIONS = {
    0: r"(?i:bcrypt(?:js)?|argon2)\.(?:hash(?:Sync|pw)?|compare(?:Sync)?|checkpw)|\bbcrypt"
    r"|Hash::(?:make|check)|password_(?:hash|verify)|generate_password_hash|GenerateFromPassword"
    r"|Password\.create|(?:pwd_context|[pP]asswordEncoder)\.(?:hash|verify|encode|matches)"
    rf"|(?i:hash|make){_PASS}|(?:pbkdf2|scrypt)(?:Sync)?",
    1: r"WiFi\.(?:begin|softAP)|\.addAP|(?:wlan|sta_if)\.connect|HTTP(?:Basic|Digest|Proxy)Auth"
    r"|[bB]asicAuth|NetworkCredential|PlainCredentials|PasswordAuthentication|UserPassword"
    r"|UsernamePassword(?:Credentials|AuthenticationToken)|username_pw_set|auth\.basic|basic_auth"
    r"|(?:smtp|imap|ftp|server|mail)\w*\.login|argon2\.verify|check_password_hash|\bauth=",
    2: r"mysqli|mysqli?_(?:real_)?p?connect|\bPDO|\bSequelize|create_(?:super)?user|PlainAuth"
    r"|Manager\.getConnection|(?:mysql|MySQLdb|DBI)(?:\.|->)connect",
}
_SELECTOR = rf"{PASSWORD}[\w -]{{0,20}}(?:{QUOTE}|/i?|[\] }}])*"
_TYPES = r"(?:type|fill|send_?[kK]eys|setValue|pressSequentially|fill_?[fF]ield)"

CALLS = (
    *(
        Rule(
            "password",
            rf"(?:{names})\({BLANK}*{_OTHER * before}{_BYTES}{QUOTED}{_CHARACTERS}{BLANK}*[,)]",
            judge.passed,
            cue=rf"(?:{names})\(",
        )
        for before, names in _FUNCTIONS.items()
    ),
    Rule(
        "password",
        rf"(?:(?i:\b(?:set|change|update|check|verify|with)){_PASS}|(?i:AndPassword))"
        rf"\({BLANK}*{_OTHER}{{0,2}}{_BYTES}{QUOTED}{_CHARACTERS}{BLANK}*\)",
        judge.passed,
        cue=r"(?i:password|passphrase)\(",
    ),
    # A user's name and a password, as the last two arguments of a call.
    Rule(
        "password",
        rf"(?:(?i:login|auth(?:enticat(?:e|ion))?|credentials?|sign_?in|get_?connection|_connect)"
        rf"|ldap_bind|simple_bind_s)(?: ?= ?|: )?[(\[](?:[^\s,()]+, *){{1,2}}{QUOTED}"
        rf"{_CHARACTERS}(?:[)\]]|, *{QUOTE})",
        judge.chosen,
        cue=r"(?i:login|auth\w*|credentials?|sign_?in|connect(?:ion)?|_bind\w*)(?: ?= ?|: )?[(\[]",
    ),
    # A test that fills in a form.
    Rule(
        "password",
        rf"{_SELECTOR}\)+\.{_TYPES}\({QUOTED}",
        judge.quoted,
        cue=rf"\)\.{_TYPES}\(",
    ),
    Rule(
        "password",
        rf"(?:\.{_TYPES}\(|fill_in )[^\n,]{{0,60}}{_SELECTOR}\)*, *(?:with: )?{QUOTED}",
        judge.quoted,
        cue=rf"\.{_TYPES}\(|fill_in ",
        also=PASSWORD,
    ),
)
