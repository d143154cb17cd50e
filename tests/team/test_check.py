"""`hippo check` as a team's CI runs it."""

from support.dreaming import dream, files, proposes, replace, script, work

TOKEN = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3"
IDENTITY = "AGE-SECRET-KEY-1" + "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L" + "QPZRY9X8GF2TVDW0S3JN54KHCE"


def in_clone(shop, *forced, code):
    shop.git("init", "-q")
    shop.git("add", "-A")
    shop.git("add", "-f", ".hippo/hippo.toml", *forced)
    shop.git("commit", "-qm", "Notes")
    clone, home = shop.root / "clone", shop.root / "no-home"
    shop.git("clone", "-q", ".", clone)
    before = files(clone)
    env = {"HOME": str(home), "HIPPO_HOME": str(home / ".hippo")}
    findings = shop.json("check", cwd=clone, env=env, code=code)
    assert files(clone) == before
    assert not home.exists()
    assert TOKEN not in str(findings)
    assert IDENTITY not in str(findings)
    return {(f["path"], f["line"], f["status"]) for f in findings}


def dreamed(shop):
    work(shop)
    script(shop, proposes("consolidate", replace()))
    dream(shop)


def test_a_sound_clone_passes_with_warnings(shop):
    dreamed(shop)
    shop.write("notes/A.md", "---\nreview_after: 2020-01-01\n---\nAsk jo@shop.org.\n[[Gone]]\n")
    assert in_clone(shop, code=0) == {("notes/A.md", 2, "warn"), ("notes/A.md", 5, "warn")}


def test_each_problem_has_its_file_and_line(shop):
    dreamed(shop)
    [receipt] = shop.records("receipts")
    proposal = f".hippo/proposals/{receipt['proposal']}.json"
    shop.write(proposal, shop.read(proposal).replace("5 attempts", "9 attempts"))
    shop.write("notes/Key.md", f"# Key\n\nUse [[{TOKEN}]]\n")
    shop.write("notes/Yaml.md", "---\na: 1\nb: c: d\n---\n")
    shop.write(".hippo/packs/core/extra.md", f"\n{TOKEN}\n")
    shop.write("deploy/key.txt", f"# created\n{IDENTITY}\n")
    shop.write(".hippo/local/plugin/data", "mine")
    shop.write("notes/_hippo/config.yaml", "{}\n")
    shop.write("notes/inbox/told.md", "plain\n")
    found = in_clone(shop, ".hippo/local/plugin", ".hippo/dream-state.json", code=1)
    assert {(path, line) for path, line, status in found if status == "problem"} == {
        (f".hippo/receipts/{receipt['id']}.json", 1),
        ("notes/Key.md", 3),
        ("notes/Yaml.md", 3),
        (".hippo/packs/core/extra.md", 2),
        ("deploy/key.txt", 2),
        (".hippo/local/plugin/data", 1),
        (".hippo/dream-state.json", 1),
        ("notes/inbox/told.md", 1),
    }
