"""The flags and subcommands that code declares, in the ways of the common libraries."""

import re
from collections.abc import Iterator, Set
from functools import cache

from hippo_core.lazy import regex
from hippo_git.code_files import extension

COMPOSES_FLAGS = "--{}"
"""Stands among the words of code that puts a flag together from a name."""

_NAME = rb"([A-Za-z][\w-]*)"
_STRING = rb"""\s*["'`]""" + _NAME
_WHOLE = _STRING + rb"""["'`]"""
_SCRIPTS = "js jsx mjs cjs ts tsx mts cts"
_SHELLS = "sh bash zsh "
# Each rule has the files that it is for, the words that make it worth trying, and its pattern.
_FLAGS = (
    ("go", "flag Flags PersistentFlags pflag flags fs FlagSet",
     rb"\.(?:Bool|String|U?[iI]nt|Float|Duration|Count|Var|Func|Text)\w*"
     rb"\((?:[^,\"\n]+,)?" + _WHOLE),
    ("go", "cli", rb"Flag\{\s*Name:" + _WHOLE),
    ("go", "long", rb"long:" + _WHOLE),
    ("rs", "long", rb"long(?:\(| ?=)" + _WHOLE),
    ("rs", "long", rb"\blong\s*[,)](?s:.{0,400}?)\]\s*(?:pub\S* )?(\w+):"),
    ("rb", "option method_option class_option", rb"option[ (]+[:\"']" + _NAME),
    ("c h cc cpp", "no_argument required_argument optional_argument",
     rb"\{" + _WHOLE + rb",\s*\w+_argument"),
    ("java kt scala", "longOpt", rb"longOpt\(" + _WHOLE),
    ("py", "Option", rb"\n\s*(\w+): (?:[^=\n]*= (?:typer\.)?Option\(|Annotated\[)"),
    (_SCRIPTS, "option long", rb"(?:\.option\(|long:)" + _WHOLE),
    (_SCRIPTS, "Flags parseArgs yargs defineCommand",
     rb"\n\s*[\"']?" + _NAME + rb"[\"']?: (?:Flags\.|\{\s*type: [\"'](?:boolean|string|number))"),
    ("rb", "no-", rb"--\[no-\]" + _NAME),
)  # fmt: skip
_COMMANDS = (
    (f"{_SCRIPTS} py rs rb java kt cs php swift", "command Command add_parser SubCommand group",
     rb"(?:ommand|add_parser|\.group)(?:::new|::with_name)?\((?:\{?\s*name ?[=:])?" + _STRING),
    ("py", "command group",
     rb"\.(?:command|group)(?:\((?!\s*(?:name=)?[\"'])[^@]{0,300}?)?\n(?s:.{0,3000}?)def (\w+)"),
    ("py", "add_command add_typer", rb"add_(?:command|typer)\([\w.]+, (?:name=)?" + _WHOLE),
    ("go", "Use", rb"Use:" + _STRING),
    ("go", "Command NewFlagSet", rb"(?:\{\s*Name:|NewFlagSet\()" + _WHOLE),
    ("rb", "desc", rb"desc" + _STRING + rb"[^\"'\n]*[\"'],"),
    ("php", "setName signature", rb"(?:setName\(|signature =)" + _STRING),
)  # fmt: skip
_PROGRAMS = (
    ("py", "prog prog_name", rb"prog(?:_name)?=" + _WHOLE),
    (_SCRIPTS, "commander scriptName", rb"\.(?:name|scriptName)\(" + _WHOLE),
    ("mod", "module", rb"module \S*?([\w-]+)(?:/v\d+)?\n"),
    (f"{_SCRIPTS} py go rs rb c java {_SHELLS}", "usage Usage", rb"sage: +([a-z][\w-]*) [<\[]"),
)
_BRANCHES = ((_SHELLS, "esac", rb"\n\s*(?:[\w-]+\|)*\"?" + _NAME + rb"\"?(?:\|[\w-]+)*\)"),)
_RULES = {b"--": _FLAGS, b"command ": _COMMANDS, b"case ": _BRANCHES, b"program ": _PROGRAMS}
_BY_HAND = regex(
    rb"""(?:case|when|==|strcmp\([^,]+,|equals\()%s|\n%s (?:=>|->)""" % (_WHOLE, _WHOLE)
)
_READS_ARGUMENTS = frozenset(b"argv ARGV Args args subcommand cmd command".split())
_VARIANTS = regex(rb"Subcommand\b[^{;]*?enum \w+ \{(?s:(.*?))\n\}")
_RAW_STRING = regex(rb'r(#+)"(?s:.*?)"\1')
_VARIANT = regex(rb"\n(?: {2}| {4}|\t)([A-Z]\w*)")
_RENAMED = regex(rb"(?:name|alias) =" + _WHOLE)
_COMPOSED = regex(rb"""["'`]--(?:\{|\$\{|%s|#\{|["'] ?\+)""")
_SUFFIXES = [re.compile(lead + rb"([-_]\w[\w-]*)") for lead in (rb"\}", rb"%s", rb"""\+ ?["']""")]
_HUMP = regex(rb"(?<=[a-z0-9])(?=[A-Z])|_")


def declared(path: str, code: bytes, words: Set[bytes]) -> Iterator[bytes]:
    """As `--name` and `command name`, or `case name` if an argument may be compared with it."""
    kind = extension(path)
    for prefix, triggers, pattern in _rules(kind):
        if not triggers.isdisjoint(words):
            yield from (prefix + _hyphenated(name) for name in _compiled(pattern).findall(code))
    if kind == "rs" and b"Subcommand" in words:
        for body in _VARIANTS.findall(_RAW_STRING.sub(b"", code)):
            yield from (b"command " + _hyphenated(name) for name in _VARIANT.findall(body))
        yield from (b"command " + name for name in _RENAMED.findall(code))
    if not _READS_ARGUMENTS.isdisjoint(words):
        yield from (b"case " + b"".join(names) for names in _BY_HAND.findall(code))


def compositions(path: str, code: bytes, words: Set[bytes]) -> Iterator[bytes]:
    """An ending that is joined to a variable as `+-name`, and `COMPOSES_FLAGS`."""
    for pattern in _SUFFIXES:
        yield from (b"+" + suffix for suffix in pattern.findall(code))
    if b"--" in words and extension(path) not in ("tsx", "jsx", "vue") and _COMPOSED.search(code):
        yield COMPOSES_FLAGS.encode()


def _hyphenated(name: bytes) -> bytes:
    return name if name.islower() and b"_" not in name else _HUMP.sub(b"-", name).lower()


@cache
def _rules(kind: str) -> list[tuple[bytes, frozenset[bytes], bytes]]:
    return [
        (prefix, frozenset(triggers.encode().split()), pattern)
        for prefix, rules in _RULES.items()
        for kinds, triggers, pattern in rules
        if kind in kinds.split(" ")
    ]


_compiled = cache(re.compile)
