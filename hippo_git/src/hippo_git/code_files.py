"""Which files are a project's own code."""

import re
from functools import lru_cache

from hippo_core.lazy import regex

LARGEST = 1 << 20
_LONGEST_MEAN_LINE = 400

_NO_CODE = (
    "md mdx mdc markdown rst asc adoc asciidoc txt org tex rtf pdf doc docx 1 5 7 8 ronn po pot "
    "csv tsv jsonl ndjson log ipynb snap golden map lock lockb sum patch diff orig bak har cast "
    "png jpg jpeg gif webp avif ico icns svg mp3 mp4 mov webm wav woff woff2 ttf otf eot "
    "zip gz tgz xz bz2 tar jar whl bin exe dll so dylib a o class pyc wasm db sqlite "
    "pem crt key age"
)
_DATA = "json jsonc json5 yaml yml toml xml ini cfg conf properties plist html htm"
_SOURCE = (
    "py pyi js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala groovy gradle "
    "rb rake gemspec erb php c h cc cpp cxx hpp m mm cs csproj swift dart ex exs erl hs ml lua pl "
    "pm r jl zig nim clj el vim sh bash zsh fish ps1 bat sql proto graphql prisma tf nix mk cmake "
    "fs vb elm cr sol tcl hcl cu awk css scss sass less j2 jinja tmpl tpl hbs"
)
NO_CODE, DATA, SOURCE = (frozenset(kinds.split(" ")) for kinds in (_NO_CODE, _DATA, _SOURCE))
# After a dot, these are more often a member than a kind of file.
_MEMBERS = "1 5 7 8 a o r m key map class org cast orig bin diff patch sum"
EXTENSIONS = (NO_CODE | DATA | SOURCE | {"env", "example", "mod"}) - set(_MEMBERS.split(" "))

_FOREIGN = (
    r"node_modules|vendor|vendored|_vendor|third[-_]?party|bower_components|site-packages|Pods"
    r"|\.?venv|\.yarn|\.tox|__pycache__|\.hippo|dist|\.next|_*generated_*"
)
_FIXTURES = r"_*(?:fixtures?|snapshots?|mocks?)_*|test[-_]?data"
_OTHERS = regex(rf"(?:^|/)(?:{_FOREIGN}|{_FIXTURES})/")
_EXAMPLES = regex(r"(?:^|/)(?:_?examples|samples|demos)/|^example/")
_TEST = regex(
    r"(?:^|/)(?:_*[Tt]ests?_*|specs?|e2e|cypress|testscript|\w+\.Tests?|[a-z]+Test|\w+[-_]tests)/"
    r"|(?:^|/)(?:(?:test|mock)_[^/]*|conftest\.py|tests\.(?:py|rs))$|^tests?\.\w+$"
    r"|_test_[^/]*$|(?:[._-](?:test|spec|stories)|_tests|[a-z]Tests?)\.(?!ya?ml|json)\w+$"
)
_SHIPPED = regex(
    r"\b(?:cmd|commands?)/test/|(?<=lib/)(?:\w+/)*test_\w+\.rb$|test_(?:helpers?|case|utils)\.\w+$"
)
"""Parts of a path that sound like a test's, and belong to a command or to a kit for tests."""
_NOT_WRITTEN = regex(
    r"[.-](?:min|bundle|lock|generated|gen|pb|g)\.\w+$|_(?:pb2\w*|generated|gen|backup)\.\w+$"
    r"|(?:^|/)(?:npm-shrinkwrap\.json|\.\w*ignore|\.gitattributes|\.mailmap|\.env(?:\.local)?"
    r"|LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|NEWS|TODO|CHANGES|HISTORY|(?i:changelog))$"
)
_GENERATED = regex(
    rb"^\W*(?:@generated|(?:code |this (?:file|code) (?:is|was) )(?:auto\w*[- ]?)?generated"
    rb"|auto-?generated\b|generated (?:by|from|file))",
    re.I | re.M,
)
UNREAD = ("*.md", "*.lock", "*-lock.*", "*.sum", "*.svg", "*.min.*", "*vendor/*", "*node_modules/*")
"""The commonest of what `is_code` refuses, as git's patterns."""


def extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2][1:].rpartition(".")
    return ending.lower() if dot else ""


def is_others(path: str) -> bool:
    """Whether it lies among fixtures or others' code, and so tells of another project."""
    return bool(_OTHERS.search(path))


def is_aside(path: str) -> bool:
    return is_others(path) or bool(_EXAMPLES.search(path))


@lru_cache(maxsize=1 << 16)
def is_code(path: str) -> bool:
    if extension(path) in NO_CODE and not path.endswith(("CMakeLists.txt", "meson_options.txt")):
        return False
    is_test = _TEST.search(_SHIPPED.sub("", path))
    return not (is_aside(path) or is_test or _NOT_WRITTEN.search(path))


def is_written(data: bytes) -> bool:
    """Whether a person may have written it: it is not binary, minified or generated."""
    is_minified = len(data) > _LONGEST_MEAN_LINE * (data.count(b"\n") + 10)
    return not (is_minified or b"\0" in data[:8000] or _GENERATED.search(data[:400]))
