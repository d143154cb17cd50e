"""Notes, names and settings as they should not be."""

import json

import pytest

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def test_what_people_wrote_stays_text(mem):
    mem.note("breaks", '"a\\tb\\nc\\rd\\Le\\ef"')
    for number, formula in enumerate(("=1+1", "+1", "-1", "@SUM(A1)", '"=1"')):
        keys = f"description: {json.dumps(formula)}\ntype: {json.dumps(formula)}"
        mem.write(f"notes/={number}.md", f"---\n{keys}\n---\n# {formula}")
    mem.note("a (b) `c`", "'1. <img src=x> | _it_'", "# [x](y) <b>*z*</b> MEM_HOME")
    mem("build")
    rows = mem.rows()
    assert len(rows) == 7
    assert rows["breaks.md"]["gist"] == "a b c d ef"
    assert not [cell for row in rows.values() for cell in row.values() if cell[:1] in set('=+-@"')]
    title = r"\[x\](y) &lt;b&gt;\*z\*&lt;/b&gt; MEM_HOME"
    assert f"[{title}](notes/a%20%28b%29%20%60c%60.md)" in mem.read("MEMORY.md")
    line = r"- 1\. &lt;img src=x&gt; \| \_it\_ → ``` notes/a (b) `c`.md ```"
    assert f"{title}\n{line}\n" in mem.read("packs/misc.md")


def test_nothing_leads_out_of_the_root(mem, machine):
    outside = machine.write("../x.md", "Outside")
    mem.note("a")
    (mem.root / "notes/link.md").symlink_to(outside)
    (mem.root / "MEMORY.md").symlink_to(outside)
    for name in ("../x", "../x.md", "../../x.md", outside, "link.md", "link", "MEMORY.md"):
        assert mem("show", name, code=1).stdout == ""
    assert mem("pack", "../../x", code=1).stdout == ""
    assert "notes/link.md leads outside" in mem("build").stderr
    assert list(mem.rows()) == ["a.md"]
    for keys in ({"packs": [{"id": "../../x"}]}, {"fallback": "../../x"}):
        mem.configure(**keys)
        assert "is no pack id" in mem("build", code=1).stderr
    assert outside.read_text() == "Outside"


def test_a_bad_note_is_named_and_the_build_goes_on(mem):
    mem.write("notes/latin.md", "Café".encode("cp1252"))
    mem.write("notes/huge.md", "x" * (3 << 20))
    mem.write("notes/tab\there.md", "Text")
    mem.write("notes/yaml.md", "---\nname: [\n---\nStill listed")
    mem.write("notes/nested.md", "---\na: " + "[" * 2000 + "]" * 2000 + "\n---\n")
    mem.note("good")
    warnings = mem("build").stderr
    assert all(name in warnings for name in ("latin", "huge", "here.md", "yaml.md", "nested"))
    assert set(mem.rows()) == {"good.md", "yaml.md", "nested.md"}
    assert mem.rows()["yaml.md"]["gist"] == "Still listed"


def test_files_saved_on_windows(mem):
    mem.write(".memorypack/packs.json", '\ufeff{\r\n"packs": [{"id": "infra"}]\r\n}\r\n')
    text = "\ufeff---\ndescription: Café: open\nmetadata:\n  pack: infra\n---\n# Title\n"
    mem.write("notes/a.MD", text.replace("\n", "\r\n"))
    assert mem("build").stderr == ""
    row = mem.rows()["a.MD"]
    assert (row["pack"], row["title"], row["gist"]) == ("infra", "Title", "Café: open")


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("packs.json", '{"packs": [}', "line 1"),
        ("packs.json", '{"packs": [{"id": "a", "strong": "word"}]}', "packs[0].strong"),
        ("packs.json", '{"packs": [{"id": "a"}, {"id": "A"}]}', "twice"),
        ("packs.json", '{"version": 2}', "upgrade"),
        ("state.json", '{"version": 2}', "upgrade"),
    ],
)
def test_unusable_settings_are_refused_before_anything_is_written(mem, path, text, cause):
    file = mem.write(f".memorypack/{path}", text)
    [line] = mem("build", code=1).stderr.splitlines()
    assert cause in line
    assert mem.generated() == {file: text.encode()}


def test_a_secret_reaches_no_generated_file_and_doctor_names_its_note(mem):
    mem.note("described", f"Use {SECRET}", f"# Token {SECRET}")
    mem.note("cut", "x " * 200 + SECRET)
    mem.note("split", f"{SECRET[:2]}\u200b{SECRET[2:]}")
    mem.write("notes/prose.md", f"It is {SECRET}")
    mem.note(SECRET)
    mem.note("person", "Ask ann@shop.io")
    said = mem("doctor", code=1).stdout
    assert all(f"FIX secret: notes/{name}.md" in said for name in ("described", "cut", "prose"))
    assert "\nprivate: notes/person.md" in said
    shown = said + mem("show", "prose").stdout + b"".join(mem.generated().values()).decode()
    assert SECRET[:10] not in shown
    assert "ann@" not in shown
