"""People with homes of their own, who share a workspace through a bare remote."""

from support.dreaming import configure
from support.machine import Machine


def team(shop, *names):
    """A clone of the shop for each name. All log in as `dev`, and only git knows who is who."""
    remote = shop.root / "remote.git"
    shop.git("init", "-q", "--bare", "-b", "main", remote)
    shop.git("init", "-q", "-b", "main")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Start")
    shop.git("push", "-q", remote, "main")
    people = [Machine(shop.root / name) for name in names]
    for name, person in zip(names, people, strict=True):
        (person.home / ".gitconfig").write_text(f"[user]\nname = {name}\nemail = x@example.com\n")
        person.git("clone", "-q", remote, ".")
        person.hippo("init")
        assert person.git("status", "--porcelain").stdout == ""
    return people


def sync(*people):
    """Each in turn commits everything, pulls and pushes. A conflict fails the test."""
    for person in people:
        person.git("add", "-A")
        person.git("commit", "-qm", "Notes", "--allow-empty")
        person.git("pull", "-q", "--rebase")
        person.git("push", "-q")


def tracked(person):
    return person.git("ls-files", "-z").stdout.split("\0")[:-1]


def hand_off(person, session, text):
    person.hippo("session", "end", "--session", session, "--handoff", "-", stdin=text)


def share_handoff(person, session, text):
    """Returns the name by which teammates cite it."""
    configure(person, share_handoffs=True)
    hand_off(person, session, text)
    return next(r["shared_as"] for r in person.records("sessions") if r["id"] == session)
