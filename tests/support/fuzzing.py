"""Seeded damage to sample inputs. `HIPPO_SOAK=1` makes every run longer."""

import copy
import json
import os
from random import Random

SCALE = 25 if os.environ.get("HIPPO_SOAK") == "1" else 1

ODD_TEXTS = [
    *"\n\r\t\0\x1b\x85\u2028\ufeff\u0301İß²٣日\"'`\\[]{}()<>&*!|#:,-=%@;/.",
    *("---\n", "\r\n", "```", "[[", "]]", "&a ", "*a", "? ", "!!set ", "<<: ", "/*", "<!--"),
    *("\\ud83d", "\\U99999999", "\\u0000", "1e999", "nan", "-1", "0000", "9" * 5000, "[" * 1100),
]
ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**30, 1e308, [], {}, [None], [[]], [{}], {"type": None}),
    *("", " ", "\0", "\ud83d", "a/../..", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "{"),
]


def rounds(count):
    """A generator of chance for each round; the same ones on every run."""
    return map(Random, range(count * SCALE))


def damaged_text(text, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 4, 30])
        text = text[:start] + chance.choice([*ODD_TEXTS, "", text[start:end] * 2]) + text[end:]
    return text


def damaged_value(value, chance):
    """A copy with one part, at any depth, replaced or removed."""
    root = [copy.deepcopy(value)]
    holder, key = chance.choice(list(_places(root)))
    if holder is not root and chance.random() < 0.15:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD_VALUES)
    return root[0]


def damaged_json(text, chance):
    if chance.random() < 0.2:
        return damaged_text(text, chance)
    return json.dumps(damaged_value(json.loads(text), chance))


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)
