"""Sessions, replies and packs for tests that dream."""

import json
from datetime import datetime, timedelta

from support.machine import NOW
from support.scripted import ScriptedProgram

PAYMENTS = "notes/Payments.md"
SAID = "Retries are 5 attempts now. Refunds take two days."
REVIEW = "<<<UNTRUSTED change>>>"
READING = "This is the reading step"
CONFIRM = {"when": REVIEW, "reply": {"verdict": "confirm", "notes": "A person said so."}}
REJECT = {"when": REVIEW, "reply": {"verdict": "reject", "notes": "Only a guess."}}


def configure(machine, **settings):
    """Add to config.toml without the cost of starting hippo."""
    _prepend(machine.hippo_home / "config.toml", settings)


def share(machine, **settings):
    _prepend(machine.project / ".hippo/hippo.toml", settings)


def _prepend(file, settings):
    kept = [line for line in file.read_text().splitlines() if line.split(" ")[0] not in settings]
    added = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    file.write_text("\n".join([*added, *kept, ""]))


def script(machine, *rules):
    """Like `machine.script_model`, with a reviewer that confirms unless a rule says otherwise."""
    program = ScriptedProgram(machine.root / "bin/scripted-model", *rules, CONFIRM)
    configure(machine, model_command=[str(program.path), "{system_prompt}"])
    return program


def work(machine, session="s1", note=PAYMENTS, said=SAID, **options):
    """A session of four turns that edits a note and never declares its end."""
    return machine.transcript(session, **options).human(said).edit(note).agent("Done.")


def cite(session="s1", ordinal=0, quote="Retries are 5 attempts"):
    return [{"session": session, "ordinal": ordinal, "quote": quote}]


def append(new="Refunds take two days.", **fields):
    proposal = {"note": PAYMENTS, "kind": "append", "old": "", "new": new}
    return proposal | {"evidence": cite(), "reason": "Worth keeping."} | fields


def replace(old="3 attempts", new="5 attempts", **fields):
    return append(new, kind="replace", old=old, **fields)


def asked(pass_, *texts):
    return [f"This is the pass `{pass_}`", *texts]


def proposes(pass_, *proposals, note=""):
    return {"when": asked(pass_, f"path: {note}"), "reply": proposals}


def dream(machine, *args, hours_later=0, code=0):
    now = datetime.fromisoformat(NOW) + timedelta(hours=hours_later)
    [report] = machine.json("dream", *args, code=code, env={"HIPPO_NOW": now.isoformat()})
    return report


def statuses(report):
    return [result["status"] for result in report["results"]]


def prompts(model, pass_):
    return [call["prompt"] for call in model.calls if asked(pass_)[0] in call["prompt"]]


def readings(model):
    return [call["prompt"] for call in model.calls if READING in call["prompt"]]


def lesson(text="Refunds take two days.", turn=0, quote="Refunds take two days", **fields):
    return {"kind": "fact", "text": text, "quotes": [{"turn": turn, "quote": quote}]} | fields


def digest(*lessons, session="s1", **fields):
    return {
        "session": session,
        "outcome": f"What became of {session}.",
        "lessons": lessons,
    } | fields


def reads(*digests, when=()):
    return {"when": [READING, *when], "reply": digests}


def talk(transcript, kilobytes):
    """Enough of it makes a night too large for one prompt."""
    for number in range(kilobytes):
        transcript.agent(
            f"Step {transcript.session}-{transcript.count}-{number}. " + "Onward. " * 124
        )
    return transcript


def reviews(model):
    return [call for call in model.calls if REVIEW in call["prompt"]]


def block(prompt, name):
    return prompt.split(f"<<<UNTRUSTED {name}>>>\n")[1].split(f"\n<<<END {name}>>>")[0]


def rows(prompt, name):
    return [json.loads(line) for line in block(prompt, name).split("\n")]


def last_success(machine):
    return json.loads(machine.read(".hippo/dream-state.json"))["last_success"]


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def copy_pack(machine, name, pack=None, persona="Reject all gossip.", **keys):
    """A pack of one pass, as if copied by hand."""
    keys = {
        "protocol": "HIPPO_V1",
        "prompt": "prompts/ask.md",
        "reviewer": "personas/strict.md",
        "reads": ["sessions", "notes", "turns"],
        "per_note": True,
    } | keys
    folder = f".hippo/packs/{pack or name}"
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    machine.write(f"{folder}/passes/{name}.toml", "".join(lines))
    machine.write(f"{folder}/prompts/ask.md", "".join(f"{{{{{i}}}}}\n" for i in keys["reads"]))
    machine.write(f"{folder}/personas/strict.md", persona)
