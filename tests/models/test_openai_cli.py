import json

from support.dreaming import PAYMENTS, REVIEW, dream, files, replace, statuses, work
from support.openai_server import OpenAIServer, completion

KEY = "Zq7wXk29fLm4Rt8vBn3cHs6"


def add_table(machine, name, **settings):
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    machine.hippo_home.mkdir(mode=0o700, exist_ok=True)
    with (machine.hippo_home / "config.toml").open("a") as file:
        file.write(f"\n[models.{name}]\n{lines}")


def answer(body):
    prompt = body["messages"][-1]["content"]
    if REVIEW in prompt:
        return '{"verdict": "confirm"}'
    return json.dumps([replace()] if "pass `verify`" in prompt else [])


def test_two_named_models_propose_and_review(shop):
    work(shop)
    shop.env["BIG_KEY"] = KEY
    cut = completion(json.dumps([replace()]), "length")
    with OpenAIServer(cut, answer) as small, OpenAIServer(answer) as big:
        for key, value in {"backend": "openai", **small.settings()}.items():
            shop.hippo("config", "set", f"models.small.{key}", value)
        add_table(shop, "big", backend="openai", **big.settings(model="big", api_key_env="BIG_KEY"))
        assert shop.hippo("config", "set", "model", "small").stderr == ""
        shop.hippo("config", "set", "reviewer_model", "big")
        before = shop.read(PAYMENTS)
        assert "cut off" in dream(shop, code=2)["failures"][0]
        assert shop.read(PAYMENTS) == before
        assert statuses(dream(shop)) == ["applied"]
    assert "5 attempts" in shop.read(PAYMENTS)
    assert [REVIEW in call["body"]["messages"][-1]["content"] for call in big.calls] == [True]
    assert not any("Authorization" in call["headers"] for call in small.calls)
    stored = b"".join(files(shop.root).values())
    assert b"openai big at 127.0.0.1" in stored
    assert KEY.encode() not in stored
    rows = {row["check"]: row for row in shop.json("doctor")}
    assert rows["settings"]["status"] == "ok"
    assert "paid by the key in BIG_KEY" in rows["model"]["detail"]
    [shown] = shop.json("config", "show")
    assert (shown["models.big.backend"], shown["models.big.base_url"]) == ("openai", big.url)


def test_a_misplaced_key_is_refused_and_never_repeated(machine):
    wrong = [
        ("api_key_env", KEY),
        ("base_url", f"http://me:{KEY}@localhost/v1"),
        ("base_url", f"http://localhost/v1?key={KEY}"),
    ]
    told = [machine.hippo("config", "set", f"models.openai.{k}", v, code=1) for k, v in wrong]
    assert "never the key itself" in told[0].stderr
    add_table(machine, "openai", model="m", api_key=KEY, **dict(wrong))
    add_table(machine, "gateway", backend="openai", base_url=f"http://localhost/{KEY}/v1")
    told += [machine.hippo("config", "show"), machine.hippo("doctor", code=1)]
    assert "models.gateway: 'model' is a required" in " ".join(told[-1].stdout.split())
    assert not any(KEY in result.stdout + result.stderr for result in told)


def test_a_named_model_needs_a_backend_and_a_name_of_its_own(machine):
    for key, value, says in [
        ("models.small.model", "m", "set models.small.backend"),
        ("models.small.backend", "opnai", "choose from claude, codex, command, gemini, openai"),
        ("models.claude.backend", "openai", "'backend' was unexpected"),
    ]:
        assert says in machine.hippo("config", "set", key, value, code=1).stderr
