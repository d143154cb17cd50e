"""`hippo registry build`, and adding from its index."""

import json
import shutil

from support.packs import PROMPT, edit, extend


def test_an_index_moves_with_its_packs_and_pins_their_content(shop, source, model):
    shop.hippo("registry", "build", source, "--out", "packs/index.json")
    moved = shutil.move(shop.project / "packs", shop.root / "published")
    index = moved / "index.json"
    [entry] = json.loads(index.read_text())["packs"]
    assert (entry["name"], entry["version"]) == ("decision-log", "1.0.0")
    assert len(shop.json("packs", "search", "--registry", index)) == 1
    assert "lists no pack x" in shop.hippo("add", "x", "--registry", index, code=1).stderr
    shop.hippo("add", "decision-log", "--registry", index)
    shop.hippo("packs", "remove", "decision-log")

    extend(moved / "decision-log" / PROMPT, "Slipped in.")
    assert "content hash" in shop.hippo("add", "decision-log", "--registry", index, code=1).stderr
    edit(index, '"name": "decision-log"', '"name": "gotchas"')
    assert "holds decision-log" in shop.hippo("add", "gotchas", "--registry", index, code=1).stderr
    index.write_text("[]")
    assert "is damaged" in shop.hippo("add", "gotchas", "--registry", index, code=1).stderr
    assert (len(model.calls), len(shop.json("packs", "list"))) == (1, 1)


def test_a_pack_that_fails_or_repeats_a_name_leaves_no_index(machine):
    machine.hippo("packs", "new", "style")
    build = ("registry", "build", "--out", "index.json", "style")
    assert "are both style" in machine.hippo(*build, "style", code=1).stderr
    edit(machine.project / "style/tests/applied/case.toml", "applied = 1", "applied = 2")
    assert "1 of the 2 cases of style failed" in machine.hippo(*build, code=1).stderr
    (machine.project / "style/README.md").unlink()
    assert "README.md: it is missing" in machine.hippo(*build, code=1).stderr
    assert not (machine.project / "index.json").exists()
