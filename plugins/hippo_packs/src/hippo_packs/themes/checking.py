"""Checks the files that only a theme pack has."""

from hippo_packs import manifest
from hippo_packs.contents import Contents, Finding, error
from hippo_packs.manifest import DESKTOP_THEME_FILE, THEME_FILE
from hippo_packs.themes.contract import read_contract_theme
from hippo_packs.themes.stylesheet import Theme, read_theme


def check_theme(contents: Contents) -> tuple[Theme | None, list[Finding]]:
    files = contents.files
    # The errors of an unread file and of a newer contract are reported already.
    if THEME_FILE in contents.unread or manifest.newer_contract(files):
        return None, []
    if THEME_FILE not in files:
        why = f", and {DESKTOP_THEME_FILE} styles only a desktop app, not the dashboard"
        return None, [
            error(THEME_FILE, f"it is missing{why if DESKTOP_THEME_FILE in files else ''}")
        ]
    read = read_contract_theme if manifest.follows_contract(files) else read_theme
    theme, problems = read(files[THEME_FILE])
    findings = [error(THEME_FILE, problem) for problem in problems]
    if theme.ignored:
        unused = f"the dashboard has no use for {' or '.join(theme.ignored)}"
        findings.append(Finding("ignored", THEME_FILE, unused))
    if DESKTOP_THEME_FILE in files:
        findings.append(Finding("ignored", DESKTOP_THEME_FILE, "it styles a desktop app"))
    return theme, findings
