"""Each function prepares a machine, and returns the operation that is to be interrupted."""

import shutil
from typing import NamedTuple

from support import curating
from support.dreaming import PAYMENTS, append, cite, configure, proposes, replace, script, work
from support.frozen import thaw
from support.packs import APPROVES, PROMPT, copy_source, extend
from support.sleeping import later, plant

OLD_SECRET, NEW_SECRET = "XK4471903", "Plum-Otter-Quartz"


class Operation(NamedTuple):
    arguments: tuple
    stdin: str = ""
    done: str | None = None
    """How a second run may refuse, when the first got far enough."""
    secrets: tuple = ()
    """Values that must be sealed, or still in the inbox, at every moment."""
    copied: bool = False
    """Whether the keep's copy of every personal file must be whole after the next run."""


def first_ingest(machine):
    for number in range(2):
        work(machine, f"s{number}")
    return Operation(("ingest",))


def ingest(machine):
    growing = work(machine)
    machine.hippo("ingest")
    growing.human("Retries wait a second each.").agent("Noted.")
    work(machine, "s2")
    return Operation(("ingest",))


def full_ingest(machine):
    ingest(machine)
    return Operation(("ingest", "--full"))


def dream(machine):
    work(machine)
    script(machine, proposes("verify", replace(), append()))
    machine.hippo("ingest")
    return Operation(("dream",))


def revert(machine):
    machine.hippo(*dream(machine).arguments)
    return Operation(("revert", machine.records("receipts")[0]["id"]), done="already")


def add(machine):
    script(machine, APPROVES)
    return Operation(("add", copy_source(machine), "--with-templates"), done="already in")


def update(machine):
    source = add(machine).arguments[1]
    machine.hippo("add", source)
    extend(source / PROMPT, "Name the session's date in every entry.")
    (source / "templates/Decision log.md").rename(source / "templates/Decisions.md")
    return Operation(("packs", "update", "decision-log"))


def sleep(machine):
    def fill(_):
        plant("Refund webhooks arrive twice.", retrievals=2, good=1, pinned=True)
        plant("Refund webhooks often arrive twice", retrievals=4)
        plant("The cache is enabled in staging", pinned=True)
        plant("The cache is disabled in staging", pinned=True)
        plant("Lunch was late")
        plant("The train was full", is_global=True)

    machine.call(fill)
    machine.env |= later(40)
    return Operation(("sleep",))


def curate(machine):
    _with_a_secret_in_history(machine)
    machine.hippo("remember", "--about", "Passport", "--fact", f"number={OLD_SECRET}")
    # On a page of its own in the chronicle, since either may be filed first after a fault.
    machine.env |= later(1)
    machine.hippo("remember", "--secret", f"The locker opens with {NEW_SECRET}")
    script(
        machine,
        curating.CONFIRM,
        curating.mentions("locker", {"name": "Locker"}),
        curating.claims("locker", ("locker", "phrase", NEW_SECRET, True)),
        curating.summary("A locker."),
    )
    return Operation(("sleep",), secrets=(OLD_SECRET, NEW_SECRET))


def seal(machine):
    _with_a_secret_in_history(machine)
    arguments = ("secrets", "set", "locker", "phrase")
    machine.hippo(*arguments, stdin=OLD_SECRET)
    machine.env |= later(1)
    return Operation(arguments, stdin=NEW_SECRET, secrets=(OLD_SECRET,))


def _with_a_secret_in_history(machine):
    machine.call(lambda _: plant(f"Somebody said {NEW_SECRET} at lunch"))
    machine.hippo("secrets", "keygen")
    work(machine, said=f"Retries aside, the locker opens with {NEW_SECRET}")
    machine.hippo("ingest")


def migrate(machine):
    for part in (machine.project, machine.home):
        shutil.rmtree(part)
    thaw(machine)
    return Operation(("memories",), copied=True)


def after_git_clean(machine):
    migrate(machine)
    machine.hippo("memories")
    for place in (".hippo/local", ".hippo/sessions", ".hippo/snapshots", "notes/inbox"):
        shutil.rmtree(machine.project / place)
    return Operation(("memories",), copied=True)


def forget_session(machine):
    said = f"Retries are 5 attempts, says {NEW_SECRET}."
    first = work(machine, said=said)
    machine.transcript("fork").raw(first.path.read_bytes().replace(b'Id": "s1', b'Id": "fork'))
    work(machine, "s2", start="2026-03-14T10:00:00Z")
    machine.hippo("remember", f"Ask {NEW_SECRET} about retries", "--session", "s1")
    machine.hippo("remember", "Refund webhooks arrive twice.")
    script(machine, proposes("verify", append(evidence=cite(quote=said), reason=NEW_SECRET)))
    configure(machine, reviewers=["human"])
    machine.hippo("dream")
    machine.hippo("log")
    return Operation(("forget", "--session", "s1"), copied=True)


def forget_memory(machine):
    machine.hippo("facts", "init")
    machine.hippo("remember", "Refund webhooks arrive twice.")
    id = machine.hippo("remember", f"Ask {NEW_SECRET} about retries").stdout.split("[")[1][:16]
    machine.hippo("share", id, "--force")
    return Operation(("forget", id), copied=True)


def forget_text(machine):
    said = f"Retries are 5 attempts, says {NEW_SECRET}."
    work(machine, said=said)
    machine.hippo("remember", f"Ask {NEW_SECRET} about retries")
    script(machine, proposes("verify", append(evidence=cite(quote=said), reason=NEW_SECRET)))
    configure(machine, share_evidence=True)
    machine.hippo("dream")
    return Operation(("forget", "--text"), stdin=NEW_SECRET, copied=True)


def prepare(machine, name):
    machine.hippo("init")
    machine.write(PAYMENTS, "# Payments\n\nRetries: 3 attempts.\n\nAmounts are cents.\n")
    return SCENARIOS[name](machine)


_WRITING = (first_ingest, ingest, full_ingest, dream, revert, add, update, sleep, curate, seal)
_MOVING_AND_ERASING = (migrate, after_git_clean, forget_session, forget_memory, forget_text)
SCENARIOS = {each.__name__: each for each in (*_WRITING, *_MOVING_AND_ERASING)}
