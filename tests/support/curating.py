"""A vault whose curator is a scripted program."""

CONFIRM = {"when": "Review one proposed change", "reply": {"verdict": "confirm", "notes": "Fine."}}


def mentions(when, *found):
    listed = [{"type": "item", "aliases": [], "domains": [], **each} for each in found]
    return {"when": ["Task: mentions", when], "reply": {"mentions": listed}}


def claims(when, *facts, relations=()):
    listed = [dict(zip(("entity", "field", "value", "secret"), f, strict=True)) for f in facts]
    related = [dict(zip(("entity", "rel", "target"), r, strict=True)) for r in relations]
    return {"when": ["Task: claims", when], "reply": {"facts": listed, "relations": related}}


def summary(text):
    return {"when": "Task: summary", "reply": {"summary": text}}


def sent(model, marker=""):
    whole = ("\n".join([*call["args"], call["prompt"]]) for call in model.calls)
    return [text for text in whole if marker in text]


def inbox(machine):
    return sorted((machine.project / "notes/inbox").rglob("*.md"))


def slept(machine, *options, code=0):
    return machine.json("sleep", *options, code=code)[-1]


def chronicle(machine):
    return machine.read("notes/chronicle/2026/03/2026-03-14.md")
