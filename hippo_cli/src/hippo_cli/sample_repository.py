"""The sample shop's code, in three commits. The second leaves its `CLAUDE.md` out of date."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

_INSTRUCTIONS = """\
# Shop

- Run `make test` before you commit.
- Every payment goes through `charge_card` in `worker/charge.py`. Never call the gateway directly.
- `make seed` fills a local database.
"""
_CHARGE = """\
from worker import gateway


def charge_card(order):
    return gateway.charge(order.card, order.total)
"""
_JOBS = """\
from worker.charge import charge_card


def on_order_saved(order):
    charge_card(order)
"""
_MAKEFILE = "test:\n\tpytest\n"
_CODE = {"worker/charge.py": _CHARGE, "worker/jobs.py": _JOBS}
_RENAMED = {path: text.replace("charge_card", "charge_order") for path, text in _CODE.items()}
_KEYED = _RENAMED["worker/charge.py"].replace("total)", "total, idempotency_key=order.id)")
_COMMITS = {
    ("02", "Open the shop"): {
        "CLAUDE.md": _INSTRUCTIONS,
        "Makefile": f"{_MAKEFILE}\nseed:\n\tpython -m api.seed\n",
        **_CODE,
    },
    ("09", "Charge whole orders, and drop the seed data"): {"Makefile": _MAKEFILE, **_RENAMED},
    ("13", "Never charge an order twice"): {"worker/charge.py": _KEYED},
}


def make_repository(folder: Path, environment: Mapping[str, str]) -> None:
    def git(*arguments: str, day: str = "02") -> None:
        who = {"NAME": "demo", "EMAIL": "demo@example.com", "DATE": f"2026-03-{day}T15:00:00Z"}
        stamps = {f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in who.items()}
        variables = {**environment, **stamps, "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", *arguments], cwd=folder, env=variables, check=True)

    git("init", "--quiet", "--initial-branch=main")
    for (day, subject), files in _COMMITS.items():
        for path, text in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        git("add", ".")
        git("commit", "--quiet", "--message", subject, day=day)
