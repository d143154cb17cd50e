"""What pages say to the holder of a key, who has neither the host's files nor its commands."""

import re

from hippo_web.serving.confinement import ConfinedHippo
from support.remembering import remember
from support.serving import new_key, serving, signed_in

PAGES = ("/memories", "/conflicts", "/facts", "/inbox")


def main_of(response):
    return response.text.partition("<main")[2]


def test_no_key_is_offered_a_command_or_a_button_that_is_not_its_own(shop):
    keys = {scope: new_key(shop, f"{scope}-key", scope) for scope in ("read", "remember", "curate")}

    def check(origin, addresses):
        for scope, key in keys.items():
            with signed_in(origin, key) as client:
                for address in addresses:
                    shown = main_of(client.get(address))
                    assert not re.search('<code>hippo |href="/setup|Rule on|Your ruling', shown)
                    posts = set(re.findall(r'method="post" action="(.*?)"', shown))
                    assert posts <= ({"/inbox"} if scope == "remember" else set()), address

    with serving(shop) as origin:
        check(origin, (*PAGES, "/facts/flat"))
        shop.hippo("secrets", "keygen")
        check(origin, PAGES)
        shop.hippo("secrets", "set", "flat", "gate", stdin="left-4417")
        for agent, rent in (("ann", 900), ("bob", 950)):
            shop.hippo("remember", "-a", agent, "--about", "flat", f"--fact=rent={rent}")
        remember(shop, "Always use tabs in the build scripts")
        remember(shop, "Never use tabs in the build scripts")
        shop.hippo("sleep", "--offline")
        assert {each["kind"] for each in shop.json("conflicts")} == {"memory", "dispute"}
        check(origin, (*PAGES, "/facts/flat"))


def test_the_hosts_warnings_and_errors_go_to_its_log(shop):
    shop.hippo("facts", "init")
    key, log = new_key(shop, "scout", "remember"), shop.root / "serve-errors"
    with serving(shop) as origin, signed_in(origin, key) as client:
        shop.write(".hippo/hippo.toml", "misspelt = 1\n" + shop.read(".hippo/hippo.toml"))
        assert "notice" not in main_of(client.get("/facts"))
        assert log.read_text().count("misspelt") == 1

        shop.write("notes/items/broken.md", "---\nfacts: [\n---\n")
        shown = main_of(client.get("/facts"))
        assert "may be incomplete" in shown and "broken.md" not in shown
        assert "broken.md" in log.read_text()

        added = client.post("/inbox", data={"text": "It is 4417", "secret": "on"})
        assert "as a secret" in added.text and "keygen" not in added.text

        shop.write(".hippo/hippo.toml", "not TOML")
        shown = main_of(client.get("/facts"))
        assert "tell whoever runs it" in shown and "hippo.toml" not in shown


def test_a_folder_is_hidden_when_cut_short_or_coloured(shop):
    confined = ConfinedHippo(shop.project, "scout")
    cut = f"cat {str(shop.project)[:-2]}… and /usr/lo…"
    assert confined.hide_folders(cut) == "cat … and /usr/lo…"
    assert confined.hide_folders(f"\x1b[90m{shop.project}/a") == "\x1b[90m$WORKSPACE/a"
