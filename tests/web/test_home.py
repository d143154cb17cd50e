"""The home page: what waits, what was learned, what is stale and what it cost."""

import re

from support.documenting import change, documented, submit
from support.dreaming import append, dream, proposes, script, work
from support.drifting import commit


def panels(board):
    sections = re.findall(r"<section.*?<h2>(.*?)</h2>(.*?)</section>", board.get("/"), re.DOTALL)
    return {title: " ".join(body.split()) for title, body in sections}


def test_a_new_workspace_has_an_answer_to_each_question(shop, dashboard):
    commit(shop)
    shown = panels(dashboard())
    assert "No change waits" in shown["Waiting for you"]
    assert "<code>hippo dream</code>" in shown["Learned"]
    assert "No dream has called a model" in shown["Cost"]
    assert "Stale" in shown


def test_it_tells_what_a_dream_did_and_spent(shop, dashboard):
    commit(shop, {"pay.py": "def charge_card(): ...\n", "README.md": "Call `charge_card`.\n"})
    commit(shop, {"pay.py": "TOTAL = 1\n"})
    work(shop)
    script(shop, proposes("verify", append("Refunds take <b>five</b> days.")))
    dream(shop)
    [report] = (shop.project / ".hippo/reports").iterdir()
    calls, tokens = re.search(r"spent: (.*), (.*)", report.read_text()).groups()
    submit(
        documented(shop, ["CLAUDE.md", "README.md"]), change(shop, "CLAUDE.md", "`trunk`", "`main`")
    )
    shown = panels(dashboard())
    assert "The branch was renamed." in shown["Waiting for you"]
    assert "1 change applied, 1 unread" in shown["Learned"]
    assert "Refunds take &lt;b&gt;five" in shown["Learned"]
    assert "README.md:1 <code>charge_card</code> removed" in shown["Stale"]
    assert f"The last dream took {calls} and {tokens}" in shown["Cost"]


def test_what_init_found_stale_is_there_at_once(machine, dashboard):
    commit(machine, {"pay.py": "def charge_card(): ...\n", "README.md": "Call `charge_card`.\n"})
    commit(machine, {"pay.py": "TOTAL = 1\n"})
    machine.hippo("init")
    assert list(machine.hippo_home.glob("derived/drift-*/*.sqlite"))
    assert "<code>charge_card</code> removed" in panels(dashboard())["Stale"]
