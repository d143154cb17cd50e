"""Secrets in the arguments of common programs, in SQL, and in files that programs log in from."""

from hippo_core.redaction import values as judge
from hippo_core.redaction.names import ANY, PASSWORD
from hippo_core.redaction.syntax import (
    BLANK,
    LINE_END,
    NEWLINE,
    QUOTE,
    QUOTED,
    SPACE,
    START,
    Rule,
    Stretch,
    bare,
)

# A command may also be a list of strings, or go on in the next line.
_GAP = rf"(?:{QUOTE},{BLANK}*{QUOTE}|(?:{SPACE}|\\+\r?\n|\\\\+\\n)+)"
_BEFORE = rf"(?:{SPACE}|{QUOTE})"
_ARGUMENT = rf"(?:{QUOTED}|{bare(last=',;)')})"
_WORD = r"""(?:\\*["'][^\n"'\\]*\\*["']|[^\s"'\\]+)"""
_END = r"(?:^|[^\\\r])(?:\r?\n|\\[nr]|\\\\n)| (?:\|\|?|&&) |; "
_ACCOUNT = r"[\w.@$\\/-]*"


def _flag(flags: str) -> str:
    """A value that follows one of the flags, or is joined to it."""
    return rf"{_BEFORE}(?:{flags})(?:{_GAP}|=)?{_ARGUMENT}"


def _apart(flags: str) -> str:
    return rf"{_BEFORE}(?:{flags}){_GAP}{_ARGUMENT}"


def _login(flags: str, separator: str = ":") -> str:
    start = rf"{_BEFORE}(?:{flags})(?:{_GAP}|=)?"
    in_quotes = rf"""{QUOTE}{_ACCOUNT}{separator}([^\n"'\\]+){QUOTE}"""
    return rf"{start}(?:{in_quotes}|{QUOTE}?{_ACCOUNT}{separator}{_ARGUMENT})"


def _positional(before: str) -> str:
    return rf"^{before}{_GAP}{_ARGUMENT}"


_OPTIONS = r"(?: +-[\w=-]+)*"
_PROGRAMS = {
    # Apart from its `-p` stands the name of a database.
    r"mysql[a-z]*|mariadb[a-z-]*|7z[az]?|(?:un)?rar": rf"{_BEFORE}-h?p{_ARGUMENT}",
    "sshpass": rf"^(?: -v)?{_flag('-p')}",
    r"(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|oc|az|cf|crane auth) login"
    r"|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|twine upload|rabbitmqadmin"
    r"|(?:jfrog|jf) \w+|nxc|evil-winrm|rdesktop|impala-shell|beeline": _apart("-p"),
    r"(?:redis|valkey|keydb)-(?:cli|benchmark)": _apart("-a|--pass|(?i:auth)"),
    r"(?:un)?zip|sqlcmd|bcp|[oi]sql|tsql|mosquitto_[ps]ub|ipmitool": _flag("-P"),
    "snmp(?:walk|get|set|bulkwalk)": _apart("-A|-X|-c"),
    "mc (?:alias set|config host add)": _positional(r" +\S+ +http\S+ +\S+"),
    "(?:vault|bao) kv put": rf" (?:value|key|token)={_ARGUMENT}",
    r"ldap(?:search|add|modify|delete|whoami|passwd)|add-generic-password": _apart("-w"),
    r"slappasswd|ldappasswd": _apart("-s"),
    r"(?:unlock|create)-keychain|useradd|usermod": _apart("-p"),
    "ssh-keygen": _apart("-N|-P"),
    "plink|pscp|psftp|putty": _apart("-pw"),
    "openssl": rf"{_BEFORE}pass:{_ARGUMENT}|{_apart('-k|-K|-hmac')}",
    "openssl passwd": _positional(r"(?: +(?:-salt \S+|-\w+))*"),
    "curl": _login("-[a-zA-Z]*u|-U|--(?:proxy-)?user"),
    "https?|xh": _login("-a|--auth"),
    "lftp": _login("-u", ","),
    "smbclient|rpcclient|smbget": _login("-U|--user", "%"),
    "sqlplus|expdp|impdp|rman target": rf"^{_OPTIONS} +\w+/(?:{bare()}@|{bare()})",
    "jdbc:oracle:thin": rf"^:\w+/{bare()}@",
    "xfreerdp|cmdkey|schtasks": rf" /(?:p|pass|rp)[: ]{_ARGUMENT}",
    "net use": _positional(r"(?: +[^\s/]+)* +/user:\S+"),
    "net user": _positional(" +[\\w.-]+") + " +/add",
    "htpasswd": _positional(
        rf"(?: +-[a-zA-Z]*(?:nb|bn|n[A-Z]b|b[A-Z]n)[a-zA-Z]*(?:{_OPTIONS}| \d+)*"
        rf"|{_OPTIONS} +-[a-zA-Z]*b[a-zA-Z]*(?:{_OPTIONS}| \d+)* +{_WORD}) +{_WORD}"
    ),
    "mosquitto_passwd": _positional(rf"{_OPTIONS} +-b{_OPTIONS} +{_WORD} +{_WORD}"),
    "(?:add_user|change_password|wpa_passphrase)": _positional(r" +[\w.'-]+"),
    "mysqladmin|nmcli|wifi-sec": _apart(r"password|wifi-sec\.psk|psk"),
    "gh (?:secret set)": _flag("--body|-b"),
    "ConvertTo-SecureString": _positional("(?: -String)?") + " -As",
    r"(?:vault|bao) login": _positional(""),
    r"secrets? (?:set|create|put)|create-secret|put-secret-value|put-parameter": _apart(
        "--secret-string|--value"
    ),
}
_IN_FLAG = r"--?(?:[a-z]+-)*"
_PASSWORD_FLAG = (
    rf"(?:{_IN_FLAG}pass(?:word|wd|phrase)|--(?:[a-z]+-)*(?:pass|pwd|pw)|-[a-z]*(?:store|key)pass"
    rf"|--requirepass|--masterauth|-Password)"
)
_MAYBE_FLAG = r"(?:[pP]ass(?:word|wd|phrase)?|-pwd?|masterauth)[ '\x22\\\r\n]"
_SECRET_FLAG = (
    r"(?:--(?:[a-z]+-)*(?:token|secret|(?:api|access|secret|auth|account)-?key)"
    r"|aws_secret_access_key)"
)
_SETTING = (
    rf"(?:(?:ENV|ARG|setx|set -[gxU]+|setenv|#define|config set|configure set"
    rf"|secrets set){_GAP}{QUOTE}?[\w.:/-]*{ANY}{QUOTE}?)"
)
_PIPED_TO = (
    r"(?:sudo -S|(?:sudo )?(?:(?:smb)?passwd|kinit|cryptsetup|(?:\w+ secrets? (?:set|create|put))"
    r"|[^\n|\\]*--(?:password-stdin|with-token|passphrase-fd)))"
)
_ECHO = rf"(?:echo(?: -[ne])?|printf(?: {QUOTE}?%s(?:\\+n)?{QUOTE}?)?) +"
_TYPED_TWICE = rf"{QUOTE}({_WORD}\\+n{_WORD})(?:\\+n)?{QUOTE}"
_LINE_START = rf"(?:^|{NEWLINE}|{QUOTE}|\t|\\+t|→)"

COMMANDS = (
    *(
        Rule(
            "password",
            pattern,
            judge.argument,
            cue=rf"(?:{programs})(?:[ '\x22\\]|:\w|\.exe)",
            within=Stretch(rf"{START}(?:{programs})\b", _END),
        )
        for programs, pattern in _PROGRAMS.items()
    ),
    Rule(
        "password",
        rf"(?:^|{BLANK}|{QUOTE}){_PASSWORD_FLAG} +{QUOTED}",
        judge.quoted,
        cue=_MAYBE_FLAG,
    ),
    Rule(
        "password",
        rf"(?:^|{BLANK}|{QUOTE}){_PASSWORD_FLAG}(?:{_GAP}|{NEWLINE} *- ){QUOTE}?{bare(last=',.)')}",
        judge.after_flag,
        cue=_MAYBE_FLAG,
    ),
    Rule(
        "secret",
        rf"{_SECRET_FLAG}(?:{_GAP}|{NEWLINE} *- ){QUOTE}?{bare(last=',.)')}",
        judge.random_looking,
        cue=r"(?:-token|-secret|key)[ '\x22\\\n]",
    ),
    Rule("password", rf"{_SETTING}{SPACE}+{_ARGUMENT}", judge.argument, cue=ANY),
    Rule(
        "password",
        rf"{_ECHO}(?:{_TYPED_TWICE}|{_ARGUMENT}) *\| *{_PIPED_TO}",
        judge.argument,
        cue=r"sudo -S|passwd|-stdin|kinit|cryptsetup|secrets? (?:set|create|put)|--with-token|-fd",
    ),
    Rule(
        "password",
        rf"{_ECHO}{QUOTE}?[\w.-]+:{bare()}{QUOTE}? *\| *(?:sudo )?(?:chpasswd|base64)",
        judge.unusual,
        cue=r"chpasswd|\| *base64",
    ),
    Rule(
        "password",
        rf"(?:sudo -S|--password-stdin)[^\n\\<]* <<< *{_ARGUMENT}",
        judge.argument,
        cue=" <<< ?",
    ),
    Rule(
        "password",
        rf"(?:(?i:(?:with|encrypted|login|superuser|createdb|(?:user|role) \S+) password"
        rf"|(?:user|to) \S+ identified(?: with \w+)? by"
        rf"|password for \S+ =)(?: PASSWORD)? |IDENTIFIED(?: WITH \w+)? BY "
        rf"|PASSWORD[ (]|\bcrypt\()[EN]?{QUOTED}",
        judge.literal,
        cue=r"(?i:password[ (]|identified |crypt\()",
    ),
    Rule("password", rf"IDENTIFIED BY {bare(';')}", judge.after_flag),
    # .netrc
    Rule(
        "password",
        rf"(?:machine|login) +[^\s\\]+{BLANK}+password{SPACE}+{_ARGUMENT}",
        judge.after_flag,
        cue=PASSWORD,
    ),
    # Settings without a sign, as in redis.conf or .msmtprc
    Rule(
        "password",
        rf"{_LINE_START}{SPACE}*(?:requirepass|masterauth|rootpw|bindpw|auth_pass"
        rf"|wpa-psk){SPACE}+{_ARGUMENT}",
        judge.after_flag,
        cue="requirepass|masterauth|rootpw|bindpw|auth_pass|wpa-psk",
    ),
    # A dialogue with Redis or FTP, and a router's settings
    Rule(
        "password",
        rf"(?:\bAUTH(?: \w+)?|ftp> user \S+|(?:enable"
        rf"|username \S+(?: \w+ \d+)?) secret(?: \d)?) {_ARGUMENT}",
        judge.likely,
        cue=r"AUTH |ftp> user|(?:enable|\d|username \w+) secret ",
    ),
    # .pgpass
    Rule(
        "password",
        rf"(?:{_LINE_START}| )(?:[a-z][\w.-]*|\*|\d+\.\d+\.\d+\.\d+):(?:\d{{4,5}}"
        rf"|\*):(?:[A-Za-z_][\w-]*|\*):[A-Za-z_*][\w.@-]*:"
        rf"{bare(':')}(?:{LINE_END}|{QUOTE}? *>)",
        judge.argument,
        cue=r"(?:\d{4}|:\*):[A-Za-z_*][\w-]*:[A-Za-z_*]",
    ),
    # .htpasswd and /etc/shadow
    Rule(
        "password",
        r"\w:(\$(?:apr1|[156y]|2[aby])\$[\w./$=]{20,})",
        cue=r":\$(?:apr1|[156y]|2[aby])\$",
    ),
)
