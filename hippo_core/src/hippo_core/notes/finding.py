"""Finds a repository's documents by where they lie and what they are called."""

from collections.abc import Sequence
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.document_list import is_markdown
from hippo_core.hookspecs import hippo_project_files
from hippo_core.lazy import regex
from hippo_core.notes.instructions import AGENTS_FOLDER, is_instructions, with_imports
from hippo_core.notes.note import Note
from hippo_core.notes.past import is_record_of_the_past
from hippo_core.notes.tree import OTHERS_FOLDER, files_below, in_linked_folders
from hippo_core.real_paths import real_path

_OPENING_CHARACTERS = 4000
_DOCS = regex(
    r"(?:.+[-_])?(?:docs?|documentation)|(?:user|dev|developer)?[-_]?(?:guides?|manual)"
    r"|book|handbook|wiki|runbooks?|skills"
)
_NOT_OURS = regex(
    r"(?:.*[-_.])?(?:fixtures?|snapshots?|mocks|templates?|worktrees?|licen[cs]es)_*"
    r"|test[-_]?(?:data|cases|files|assets|resources)|golden|extern|_?deps|_build|_site|\{\{.*"
    r"|v\d+\.\d+\.\d+"  # The docs as they were at a release.
)
_BORROWED = ("external", "externals", "dist", "build", "target", "out")
_TESTS = regex(r"(?:.*[-_])?(?:tests?|testsuite|e2e)_*|spec|evals?")
_SAMPLES = regex(r"examples?|samples?|demos?")
_GUIDE = regex(r"[A-Z][A-Z_-]+\.\w+")
_NO_GUIDE = regex(
    r"(?:.*[-_. ])?(?:(?:un)?licen[cs]es?|notices?|template|tmpl)(?:\..*)?|licen[cs]e[-_].*"
    r"|(?:copying|copyright|patents|authors|contributors|maintainers|credits|thanks|sponsors"
    r"|backers|funding|cla|dco|code[-_ ]of[-_ ]conduct|acknowledge?ments|404)(?:\..*)?"
)


def find_documents(app: Hippo, root: Path) -> list[str]:
    """The instruction files and docs below `root`, each real file once. It needs no workspace."""
    return _chosen(root, project_files(app, root))


def project_files(app: Hippo, root: Path) -> Sequence[str]:
    """Those that the repository does not ignore, or outside one all."""
    listed = app.plugins.first(hippo_project_files, root)
    return list(files_below(root)) if listed is None else listed


def _chosen(root: Path, files: Sequence[str]) -> list[str]:
    own = {path for path in filter(is_markdown, files) if not _is_foreign(path)}
    linked = in_linked_folders(root, files, lambda link: collection_of(f"{link}/"))
    named = filter(_is_document, {*own, *filter(is_markdown, linked)})
    reals = {path: real for path in named if (real := real_path(root, path)) in own}
    loaded = with_imports(root, (real for path, real in reals.items() if is_instructions(path)))
    # A skill for writing changelogs is no changelog.
    orders = {real for path, real in reals.items() if _is_in_agents_keeping(path)}
    return sorted(
        path
        for path in own & {*reals.values(), *loaded}
        if (note := _opening(root, path)) and (path in orders or not is_record_of_the_past(note))
    )


def collection_of(path: str) -> str | None:
    """The outermost folder above the file that is there to hold docs or agents' instructions."""
    folders = path.split("/")[:-1]
    for at, name in enumerate(map(str.casefold, folders)):
        folder = "/".join(folders[: at + 1])
        if (
            AGENTS_FOLDER.fullmatch(name)
            or _DOCS.fullmatch(name)
            or is_instructions(f"{folder}/a.md")
        ):
            return folder
    return None


def _is_in_agents_keeping(path: str) -> bool:
    return is_instructions(path) and ("/." in f"/{path}" or path.casefold().endswith("/skill.md"))


def _is_foreign(path: str) -> bool:
    *folders, name = path.casefold().split("/")
    return bool(
        any(OTHERS_FOLDER.fullmatch(folder) or _NOT_OURS.fullmatch(folder) for folder in folders)
        or (folders and folders[0] in _BORROWED and len(folders) > 1)
        or _NO_GUIDE.fullmatch(name.rpartition(".")[0])
    )


def _is_document(path: str) -> bool:
    collection, name = collection_of(path), path.rpartition("/")[2]
    above = (collection or path).casefold().split("/")[:-1]
    is_readme = name.casefold().startswith("readme")
    if any(map(_TESTS.fullmatch, above[:-1] if collection is None else above)):
        return False
    if any(map(_SAMPLES.fullmatch, above[:-1])) and not is_readme:
        return False
    is_guide = _GUIDE.fullmatch(name) and not any(map(_TESTS.fullmatch, above))
    return bool(collection or not above or is_readme or is_guide or is_instructions(path))


def _opening(root: Path, path: str) -> Note | None:
    if not (root / path).is_file():
        return None
    try:
        with (root / path).open(encoding="utf-8-sig", errors="replace") as file:
            return Note(path, file.read(_OPENING_CHARACTERS))
    except OSError:
        return None
