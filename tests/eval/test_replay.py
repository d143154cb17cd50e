"""`hippo eval --replay`."""

from support.working import begin, writes


def session(machine, id, hour, prompt, path):
    transcript = machine.transcript(id, start=f"2026-03-14T{hour:02}:00:00Z").human(prompt)
    writes(transcript, path).agent(f"The work on {path} is in its module now.")


def test_each_first_prompt_is_given_with_only_earlier_sessions_known(shop):
    begin(shop)
    session(shop, "first", 1, "Start on vouchers.py", "vouchers.py")
    session(shop, "second", 2, "Tidy vouchers.py", "vouchers.py")
    session(shop, "third", 3, "Copy the style of vouchers.py", "gifts.py")
    session(shop, "fourth", 4, "Wrap presents", "gifts.py")
    shop.hippo("ingest")
    shop.env["HIPPO_NOW"] = "2026-05-01T00:00:00Z"
    before = {file: file.read_bytes() for file in shop.root.rglob("*") if file.is_file()}
    *shown, named, possible, prompts, unrelated = shop.json("eval", "--replay", "--show")
    assert before == {file: file.read_bytes() for file in shop.root.rglob("*") if file.is_file()}
    assert [each["named"] for each in shown[:3]] == [
        {},
        {"first": True},
        {"first": False, "second": False},
    ]
    assert "Session first (claude-code, within the hour" in shown[1]["text"]
    assert named["precision"] == round(named["related"] / named["cases"], 3)
    assert (possible["cases"], prompts["cases"], unrelated["silence"]) == (2, 4, 1)
    assert "first is related" in shop.hippo("eval", "--replay", "--show").stdout
    [trail] = shop.hippo_home.glob("derived/trail-*/*")
    trail.write_bytes(b"not a database " * 400)
    assert shop.json("eval", "--replay") == [named, possible, prompts, unrelated]


def test_it_needs_history_and_takes_no_set(shop):
    assert "run `hippo ingest`" in shop.hippo("eval", "--replay", code=1).stderr
    assert "takes no SET" in shop.hippo("eval", "--replay", "--with-model", code=2).stderr
