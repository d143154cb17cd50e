"""Branches of a real repository."""


def commit(machine, **options):
    machine.git("add", "-A", **options)
    machine.git("commit", "-qm", "Notes", "--allow-empty", **options)


def diverge(machine, path, base, ours, theirs):
    """Leaves `main` checked out with our text, beside a branch `theirs`. None is no file."""
    if base is not None:
        machine.write(path, base)
    commit(machine)
    machine.git("checkout", "-qB", "theirs")
    machine.write(path, theirs)
    commit(machine)
    machine.git("checkout", "-q", "-")
    machine.write(path, ours)
    commit(machine)


def merged(machine, path, *texts):
    """The text after git's merge, or None after a conflict, which must show both sides."""
    diverge(machine, path, *texts)
    if machine.git("merge", "--no-edit", "theirs", code=None).returncode == 0:
        return machine.read(path)
    assert machine.git("ls-files", "--unmerged").stdout
    assert "=======" in machine.read(path)
    machine.git("merge", "--abort")
    return None


def merge_setting(machine, path):
    return machine.git("check-attr", "-z", "merge", "--", path).stdout.split("\0")[2]
