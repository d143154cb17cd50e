"""A small repository whose code moves on while its Markdown stands still."""

BILLING = """\
RETRY_LIMIT = 3


def charge_card(order, amount):
    total = amount + order.shipping
    return order.gateway.send(total, attempts=RETRY_LIMIT)


def refund_order(order):
    return order.gateway.undo(order.total)


def print_invoice(order):
    return order.template.render(order.lines)
"""


def commit(machine, subject, cwd=None):
    machine.git("add", "-A", cwd=cwd)
    machine.git("commit", "-qm", subject, cwd=cwd)
    return machine.git("rev-parse", "HEAD", cwd=cwd).stdout.strip()


def start(machine, files=()):
    machine.git("init", "-qb", "main")
    for path, text in {"src/billing.py": BILLING, **dict(files)}.items():
        machine.write(path, text)
    return commit(machine, "Take payments")


def rename(machine, old="charge_card", new="take_payment", subject="Name payments plainly"):
    machine.write("src/billing.py", machine.read("src/billing.py").replace(old, new))
    return commit(machine, subject)


def drop_invoices(machine, subject="Leave invoices to the accountant"):
    kept = machine.read("src/billing.py").partition("\n\ndef print_invoice")[0]
    machine.write("src/billing.py", kept)
    return commit(machine, subject)
