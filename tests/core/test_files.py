import time

from hippo_core.files import write_atomic


def test_a_write_removes_only_drafts_that_were_abandoned(tmp_path, monkeypatch):
    for folder in ("today", "tomorrow"):
        (tmp_path / folder).mkdir()
        for name in (".hippo-0a1b2c.tmp", "mine.tmp"):
            (tmp_path / folder / name).write_text("half a no")

    write_atomic(tmp_path / "today/note.md", b"Text")
    later = time.time() + 25 * 60 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    write_atomic(tmp_path / "tomorrow/note.md", b"Text")

    assert (tmp_path / "today/.hippo-0a1b2c.tmp").exists()
    assert {file.name for file in (tmp_path / "tomorrow").iterdir()} == {"mine.tmp", "note.md"}
