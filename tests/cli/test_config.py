import tomllib

import pytest


@pytest.fixture
def config(machine):
    machine.hippo_home.mkdir(mode=0o700, exist_ok=True)
    return machine.hippo_home / "config.toml"


def values(file):
    return tomllib.loads(file.read_text("utf-8-sig"))


def test_show_gives_the_defaults(shop):
    defaults = {
        "model": "claude",
        "index": "local",
        "store": "local",
        "dream_at": "03:30",
        "ingest_interval_minutes": 10,
        "max_model_calls": 50,
        "max_model_tokens": 500_000,
        "reviewers": ["model"],
        "share_evidence": False,
        "share_handoffs": False,
        "notes_dir": "notes",
        "entry_note": "notes/START HERE.md",
        "required_notes": [],
        "passes_off": [],
        "context_tokens": 1500,
        "log_path": "notes/Session log.md",
        "extra_reviewers": [],
    }
    assert defaults.items() <= shop.json("config", "show")[0].items()


@pytest.mark.parametrize(
    ("key", "words", "stored"),
    [
        ("share_evidence", ["true"], True),
        ("dream_at", ["04:15"], "04:15"),
        ("reviewers", ['["model", "human"]'], ["model", "human"]),
        ("reviewers", ["model human"], ["model", "human"]),
        ("model_command", ["llm", "-s", "{system_prompt}"], ["llm", "-s", "{system_prompt}"]),
        ("exclude", ["~/Client Work"], ["~/Client Work"]),
        ("models.claude.model", ["4"], "4"),
        ("models.claude.timeout", ["30"], 30),
        ("models.command.command", ["llm --no-log"], ["llm", "--no-log"]),
    ],
)
def test_a_value_is_json_or_plain_words(machine, config, key, words, stored):
    machine.hippo("config", "set", key, *words)
    found = values(config)
    for name in key.split("."):
        found = found[name]
    assert found == stored


def test_a_relative_folder_is_stored_so_that_it_holds_from_anywhere(machine, config):
    machine.hippo("config", "set", "exclude", ".")
    assert values(config)["exclude"] == [str(machine.project)]


def test_a_shared_setting_goes_into_the_workspace(shop):
    before = shop.read(".hippo/hippo.toml")
    shop.hippo("config", "set", "required_notes", "notes/House rules.md")
    assert 'required_notes = ["notes/House rules.md"]' in shop.read(".hippo/hippo.toml")
    shop.hippo("config", "unset", "required_notes")
    assert shop.read(".hippo/hippo.toml") == before


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_editing_keeps_comments_and_the_way_the_file_was_saved(machine, config, bom, newline):
    text = '# Café\nprotocol = "HIPPO_V1"\nmax_model_calls = 5 # cheap\n\n[models.claude]\n# Fast\n'
    saved = (bom + text + 'model = "haiku"\n').replace("\n", newline).encode()
    config.write_bytes(saved)
    machine.hippo("config", "set", "max_model_calls", "7")
    machine.hippo("config", "set", "dream_at", "01:00")
    assert values(config)["dream_at"] == "01:00"
    machine.hippo("config", "unset", "dream_at")
    assert config.read_bytes() == saved.replace(b"= 5", b"= 7")


def test_a_config_that_is_a_link_stays_one(machine, config):
    config.symlink_to(dotfile := machine.write(machine.home / "dotfiles/hippo.toml", ""))
    machine.hippo("config", "set", "max_model_calls", "7")
    assert values(dotfile)["max_model_calls"] == 7


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("max_model_call", "5", "did you mean max_model_calls?"),
        ("max_model_calls", "-1", "above 0"),
        ("reviewers", "[]", "not empty"),
        ("reviewers", '["model"', "must be a list"),
        ("dream_at", "25:00", "a time such as"),
        ("model", "null", "config unset model"),
        ("models.claude.modle", "x", "its settings are: program, model"),
        ("models.claude.timeout", "soon", "models.claude.timeout"),
        ("models.nope.model", "x", "choose from claude, codex, command"),
    ],
)
def test_a_bad_setting_is_refused_and_nothing_is_written(machine, config, key, value, message):
    assert message in machine.hippo("config", "set", key, value, code=1).stderr
    assert not config.exists()


def test_choosing_a_model_that_will_not_be_used_warns(machine, config):
    config.write_text('model_command = ["llm"]')
    warned = machine.hippo("config", "set", "model", "sonnet").stderr
    assert "no model backend is named 'sonnet'" in warned
    assert "unset model_command" in warned


def test_broken_values_are_named_and_repaired_one_at_a_time(machine, config):
    config.write_text('models = 3\nmax_model_calls = "many"\nreviewers = []\n')
    assert f"in {config} must be" in machine.hippo("config", "show", code=1).stderr
    machine.hippo("config", "set", "max_model_calls", "9")
    machine.hippo("config", "unset", "reviewers")
    machine.hippo("config", "set", "models.claude.model", "haiku")
    [shown] = machine.json("config", "show")
    assert (shown["max_model_calls"], shown["models.claude.model"]) == (9, "haiku")


@pytest.mark.parametrize(
    "text",
    [
        '[models.claude]\ntimeout = "x"\nmodel = 1\n[models.gone]\nurl = "x"\n',
        'models = { claude = { timeout = "x", model = 1 }, gone = { url = "x" } }\n',
    ],
)
def test_provider_tables_can_be_repaired_however_they_are_written(machine, config, text):
    config.write_text(text)
    machine.hippo("config", "set", "models.claude.timeout", "5")
    machine.hippo("config", "set", "models.command.timeout", "6")
    machine.hippo("config", "unset", "models.claude.model")
    machine.hippo("config", "unset", "models.gone")
    assert values(config)["models"] == {"claude": {"timeout": 5}, "command": {"timeout": 6}}


def test_an_edit_never_changes_what_other_keys_mean(machine, config):
    config.write_text('models.claude.timeout = 5\nexclude = ["~/x"]\nmodels.claude.model = "a"\n')
    machine.hippo("config", "set", "models.command.timeout", "6", code=None)
    assert values(config)["exclude"] == ["~/x"]
    assert values(config)["models"]["claude"] == {"timeout": 5, "model": "a"}


def test_a_misspelt_key_is_named_until_it_is_unset(shop, config):
    config.write_text('Exclude = ["~/secret"]\n' + config.read_text())
    shop.write(".hippo/hippo.toml", "context-tokens = 9\n")
    warned = shop.hippo("ingest").stderr
    assert "'Exclude'" in warned
    assert "'context-tokens'" in warned
    shop.hippo("config", "unset", "Exclude")
    shop.hippo("config", "unset", "context-tokens")
    assert shop.hippo("ingest").stderr == ""


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"a = 1\nmodel = claude\n", "line 2"),
        ("model = 'x'".encode("utf-16"), "UTF-8"),
        (b'protocol = "HIPPO_V9"', "upgrade hippo"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_kept(machine, config, saved, message):
    config.write_bytes(saved)
    refused = machine.hippo("config", "set", "max_model_calls", "5", code=1).stderr
    assert str(config) in refused
    assert message in refused
    assert config.read_bytes() == saved
