"""Real repositories, and sessions that work in them."""

from itertools import count

SERVER = "https://git.example.com/acme"
_minutes = count()


def repository(machine, path, remote=None, *, template=None):
    folder = machine.root / path
    if template:
        machine.git("clone", "-q", template, folder, cwd=machine.root)
        machine.git("remote", "rename", "origin", "upstream", cwd=folder)
    else:
        machine.git("init", "-qb", "main", folder, cwd=machine.root)
        machine.git("commit", "--allow-empty", "-qm", f"Start {path} {remote}", cwd=folder)
    if remote:
        machine.git("remote", "add", "origin", f"{SERVER}/{remote}.git", cwd=folder)
    return folder


def worktree(machine, main, path, branch=None):
    folder = machine.root / path
    where = ["-b", branch] if branch else ["--detach"]
    machine.git("worktree", "add", "-q", *where, folder, cwd=main)
    return folder


def talks(machine, id, folder, **fields):
    """A session that shows nothing of its repository. Each starts later than the last."""
    hour, minute = divmod(next(_minutes) % 600, 60)
    session = machine.transcript(id, folder, f"2026-03-14T{hour:02}:{minute:02}:00Z")
    return session.human(f"Tell me about the pelican in {id}", **fields).agent("It is fine.")


def commits(machine, id, folder, **fields):
    said = machine.git("commit", "--allow-empty", "-m", f"Work of {id}", cwd=folder).stdout
    return talks(machine, id, folder, **fields).tool("Bash", {"command": "git commit -a"}, said)


def pushes(session, remote, command="git push", says=""):
    output = f"{says}To {SERVER}/{remote}.git\n   1a2b3c4..5d6e7f8  topic -> topic\n"
    return session.tool("Bash", {"command": command}, output)


def projects(machine, cwd=None):
    """After an ingest in `cwd`: the ids of each project's sessions, by its path from the root."""
    machine.hippo("ingest", cwd=cwd or machine.home)
    found = {}
    for row in sorted(machine.json("sessions", cwd=machine.home), key=lambda row: row["id"]):
        found.setdefault(row["project"].removeprefix(f"{machine.root}/"), []).append(row["id"])
    return {project: " ".join(ids) for project, ids in found.items()}


def recalled(machine, cwd):
    hits = machine.json("recall", "pelican", "--project", "--in", "turns", cwd=cwd)
    return " ".join(sorted({hit["session"] for hit in hits}))
