from support import dreaming
from support.machine import Machine

SCRUB = (
    "from hippo_core.app import Hippo; from hippo_core.history import erase_text\n"
    "erase_text(Hippo(), lambda text: text.replace('{}', '[redacted]'))"
)


def scrub(machine: Machine, word):
    machine.run(machine.program.with_name("python"), "-c", SCRUB.format(word))


def copy(machine, *direction):
    [report] = machine.json("storage", "copy", *direction)
    return report["turns"], report["withheld"], report["forgotten"]


def test_history_goes_up_and_comes_down(member, database):
    dev, ops = member("dev"), member("ops")
    dreaming.configure(dev, index="local")
    dev.transcript("kept").human("The code is k9x7").agent("The pin is m4q2").edit("a.py")
    gone = dev.transcript("gone").human("Old talk").agent("Old answer")
    dev.transcript("regret").human("Never mind")
    dev.transcript("diary", cwd=dev.root / "diary").human("My walrus")
    dev.hippo("ingest")
    gone.path.unlink()
    dev.hippo("forget", "--session", "regret")
    scrub(dev, "k9x7")
    assert copy(dev, "local", "postgres") == (6, 1, 1)
    scrub(dev, "m4q2")
    assert copy(dev, "local", "postgres") == (0, 1, 0)
    before = [dev.json("show", "session", id) for id in ("kept", "gone")]

    dreaming.configure(dev, index="postgres")
    assert dev.json("ingest")[0]["turns"] == 0
    assert [dev.json("show", "session", id) for id in ("kept", "gone")] == before
    assert "m4q2" not in str(before) and "k9x7" not in str(before)
    assert database.sql("SELECT * FROM hippo.counts WHERE term IN ('m4q2', 'k9x7')") == []

    scrub(ops, "Old")
    assert copy(ops, "postgres", "local") == (6, 0, 1)
    dev.hippo("forget", "--session", "kept")
    assert copy(ops, "postgres", "local") == (0, 0, 1)
    assert copy(ops, "local", "postgres")[0] == 0
    dreaming.configure(ops, index="local")
    assert [(s["id"], s["owner"]) for s in ops.json("sessions")] == [("gone", "dev")]
    assert ops.json("show", "session", "gone") == before[1]


def test_joining_without_a_copy_uploads_nothing_that_was_erased(member):
    dev, ops = member("dev"), member("ops")
    dreaming.configure(dev, index="local")
    dev.transcript("coded").human("The code is k9x7")
    dev.transcript("regret").human("Never mind")
    dev.transcript("plain").human("Ship it")
    dev.hippo("ingest")
    dev.hippo("forget", "--session", "regret")
    scrub(dev, "k9x7")

    dreaming.configure(dev, index="postgres")
    warnings = dev.hippo("ingest", code=None).stderr
    assert warnings.count("run `hippo storage copy local postgres` first") == 1
    assert [session["id"] for session in ops.json("sessions")] == ["plain"]

    copy(dev, "local", "postgres")
    assert dev.hippo("ingest").stderr == ""
    assert {session["id"] for session in ops.json("sessions")} == {"plain", "coded"}
    assert "The code is [redacted]" in ops.hippo("show", "session", "coded").stdout
