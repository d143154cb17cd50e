"""Reading a vault that is on a git server or is no workspace, and what a vault reserves."""

import base64

import pytest

from hippo_cli.root import run
from hippo_core.app import Hippo
from hippo_facts import elsewhere
from support.git_server import GitServer

CONFIG = "_hippo/config.yaml"


def vault(city, folder=""):
    note = f"---\ntype: character\ntitle: Ada\nfacts:\n  city: {city}\n---\n"
    return {folder + CONFIG: "version: 1\n", f"{folder}characters/ada.md": note}


@pytest.fixture
def server(machine, monkeypatch):
    with GitServer(machine) as running:
        monkeypatch.setenv("GIT_SSL_CAINFO", str(running.certificate))
        yield running


@pytest.fixture
def hippo(capsys):
    def in_this_process(*arguments, code=0):
        status, output = run(list(arguments)), "".join(capsys.readouterr())
        assert status == code, output
        return output

    return in_this_process


def test_a_bare_vault_and_a_workspace_are_read_without_a_checkout(server, hippo):
    bare, whole = server.repository("bare.git"), server.repository("whole.git")
    bare.commit(vault("Lisbon"))
    bare.git("branch", "old")
    bare.commit(vault("Porto"))
    whole.commit({"README.md": "Nothing yet.\n"})
    assert f"has no {CONFIG}" in hippo("get", "ada", "--remote", whole.url, code=1)
    whole.commit(vault("Faro", "docs/") | {".hippo/hippo.toml": 'notes_dir = "docs"\n'})

    assert "Porto" in hippo("get", "ada", "--remote", bare.url)
    assert "Lisbon" in hippo("--remote", f"{bare.url}#old", "get", "ada")
    assert "Faro" in hippo(f"--remote={whole.url}", "ask-canon", "Ada's city?")
    assert "only reads" in hippo("--remote", bare.url, "facts", "init", code=2)
    assert "only one of" in hippo("get", "ada", "--remote", bare.url, "-w", ".", code=2)

    assert "Porto" in hippo("-v", str(bare.folder), "get", "ada")
    assert "init --notes-dir ." in hippo("-v", str(bare.folder), "facts", "init", code=1)


def test_a_secret_opens_from_the_server(machine, server, hippo):
    repository = server.repository("vault.git")
    repository.commit(vault("Porto"))
    machine.hippo("init", "--notes-dir", ".", cwd=repository.folder)
    machine.hippo("secrets", "keygen", cwd=repository.folder)
    machine.hippo("secrets", "set", "ada", "pin", stdin="X-123456\n", cwd=repository.folder)
    repository.commit()
    assert hippo("--remote", repository.url, "secrets", "show", "ada") == "pin: X-123456\n"


def test_the_token_goes_to_github_alone(machine, server, hippo, monkeypatch):
    server.repository("ada/vault.git").commit(vault("Porto"))
    monkeypatch.setattr(elsewhere, "GITHUB", f"{server.url}/")
    monkeypatch.setenv("GITHUB_TOKEN", "for-tests")
    monkeypatch.setenv("HIPPO_GITHUB_REPO", "ada/vault#main")
    assert "Porto" in hippo("get", "ada")
    sent = "Basic " + base64.b64encode(b"x-access-token:for-tests").decode()
    assert {request.headers["Authorization"] for request in server.requests} == {sent}
    assert "owner/repo" in hippo("get", "ada", "--github", "ada/..", code=1)

    with GitServer(machine, "other") as other:
        monkeypatch.setenv("GIT_SSL_CAINFO", str(other.certificate))
        repository = other.repository("vault.git")
        repository.commit(vault("Faro"))
        assert "Faro" in hippo("get", "ada", "--remote", repository.url)
        assert {request.headers["Authorization"] for request in other.requests} == {None}


def test_a_vault_keeps_its_own_files_out_of_the_notes(shop):
    def notes(config, *paths):
        Hippo().workspace.store.write(f"notes/{CONFIG}", config.encode())
        workspace = Hippo().workspace
        return [path for path in paths if workspace.is_note(f"notes/{path}")]

    own = ["inbox/a/1.md", "chronicle/1.md", "disputes/1.md", "HANDBOOK.md", "_hippo/review.md"]
    assert notes("version: 1\n", *own, "lore/a.md") == ["lore/a.md"]
    assert Hippo().workspace.gated.is_note("notes/chronicle/1.md")
    assert notes("folders: {inbox: in/tray}\n", "in/tray/a/1.md", "in/a.md") == ["in/a.md"]
    assert notes("version: 9\nfolders: {inbox: in/tray}\n", "in/tray/a/1.md", own[0]) == []
