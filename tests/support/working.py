"""A repository with dated commits, and sessions that work on it."""

import json

BEFORE, DURING, AFTER = "2026-03-10T09:00:00Z", "2026-03-14T09:00:02Z", "2026-03-14T11:00:00Z"
CART = """def total_of(cart):
    subtotal = sum(line.price * line.quantity for line in cart.lines)
    shipping = shipping_for(cart.address, cart.weight_in_grams)
    retries = 3
    return subtotal + shipping
"""
VOUCHERS = """def discount_of(voucher, basket_total):
    if voucher.expires_at < current_time(): raise VoucherExpired(voucher.code)
    share = min(voucher.percent_off, LARGEST_DISCOUNT_PERCENT) / 100
    log.info('applying the voucher', voucher.code, basket_total)
    return round_to_whole_cents(basket_total * share)
"""


def commit(machine, files, message="Change things", at=AFTER, options=(), cwd=None):
    """Returns what git printed. A text of None deletes the file."""
    for path, text in files.items():
        file = (cwd or machine.project) / path
        if text is None:
            file.unlink()
        else:
            machine.write(file, text)
    machine.git("add", "--all", cwd=cwd)
    dates = {"GIT_AUTHOR_DATE": at, "GIT_COMMITTER_DATE": at}
    return machine.git(
        "commit", "--allow-empty", "-m", message, *options, env=dates, cwd=cwd
    ).stdout


def head(machine):
    return machine.git("rev-parse", "HEAD").stdout.strip()


def begin(machine, branch="main"):
    machine.git("init", "-b", branch)
    files = {"src/cart.py": CART, "README.md": "# Shop\n", ".gitignore": "build/\n"}
    commit(machine, files, "Open the shop", BEFORE)
    return machine


def writes(transcript, path, content=VOUCHERS, **options):
    arguments = {"file_path": str(transcript.cwd / path), "content": content}
    return transcript.tool("Write", arguments, **options)


def replaces(transcript, path, old, new, **options):
    arguments = {"file_path": str(transcript.cwd / path), "old_string": old, "new_string": new}
    return transcript.tool("Edit", arguments | {"replace_all": False}, **options)


def runs(transcript, command, output="", **options):
    return transcript.tool("Bash", {"command": command, "description": "Do it"}, output, **options)


def listed(machine, *options, **how):
    """The sessions by id, with no ingest and no warning."""
    result = machine.hippo("sessions", "--json", *options, **how)
    assert result.stderr == ""
    return {row["id"]: row for row in map(json.loads, result.stdout.splitlines())}


def work(machine, session="s1"):
    machine.hippo("ingest")
    return listed(machine)[session]
