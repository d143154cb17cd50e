import base64
import json
import random
import re
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hippo_core.redaction import hidden_characters, redact
from support.secret_forms import CALLS, FORMS, HARMLESS, REMARKS

# Tokens are put together here so that secret scanners find none in this file.
NOISE = "q7Lm2Xc9Vb4Nz8Kd1Rt6Wp3Hs5Jy0Fg2Ae7Uo4Ti"
SHA = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
BLOB = base64.b64encode(random.Random(0).randbytes(400)).decode()
KEY_LINES = [BLOB[start : start + 64] for start in range(0, len(BLOB), 64)]
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
KEY = [BEGIN, *KEY_LINES, END]

TOKENS = [
    ("aws-key", "AK" + "IA" + NOISE[:16].upper()),
    ("google-key", "AI" + "za" + NOISE[:35]),
    ("google-key", "ya" + "29." + NOISE),
    ("github-token", "gh" + "p_" + NOISE[:36]),
    ("github-token", "github" + "_pat_" + NOISE[:22] + "_" + NOISE),
    ("gitlab-token", "gl" + "pat-" + NOISE[:20]),
    ("slack-token", "xo" + "xb-1234567890-" + NOISE[:24]),
    ("stripe-key", "sk" + "_live_" + NOISE[:24]),
    ("anthropic-key", "sk-" + "ant-api03-" + NOISE + "-AA"),
    ("openai-key", "sk-" + "proj-" + NOISE + "_" + NOISE),
    ("api-key", "sk-" + NOISE),
    ("npm-token", "np" + "m_" + NOISE[:36]),
    ("pypi-token", "py" + "pi-AgEIcHlwaS5vcmc" + NOISE),
    ("huggingface-token", "h" + "f_" + NOISE[:34]),
    ("age-key", "AGE-SECRET" + "-KEY-1" + NOISE.upper()),
    ("age-key", "AGE-PLUGIN" + "-PQ-1" + NOISE.upper()),
    ("sendgrid-key", "S" + "G." + NOISE[:22] + "." + NOISE),
    ("token", "do" + "p_v1_" + SHA),
    ("jwt", "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + NOISE),
    ("email", "dev.team+ci@mail.example.org"),
    ("email", "zoë@example.de"),
]

# The kind, the text with § in the secret's place, and the secret.
IN_CONTEXT = [
    ("authorization", "Authorization: Bearer §", NOISE),
    ("authorization", "curl -H 'authorization: Basic §' localhost", "ZGV2OnB3"),
    ("authorization", '{"Authorization": "§"}', NOISE),
    ("cookie", "Cookie: §\r\nHost: shop", "sid=a81bc; theme=dark"),
    ("cookie", "Set-Cookie: §; HttpOnly", "sid=a81bc"),
    ("password", "postgres://app:§@db.example.com:5432/shop", "p@ss.w0rd"),
    ("password", "redis://:§@cache", "swordfish"),
    ("token", "https://§@example.com/a.git", NOISE),
    ("password", "export DB_PASSWORD=§", "swordfish"),
    ("password", "PGPASSWORD=§ psql", "a&b;c(d"),
    ("password", "DB_PASS=§", "Blue_Horse.9"),
    ("password", "DB_PASSWORD=§", "CorrectHorse"),
    ("password", '{"password": "§", "user": "app"}', 'say \\"hi\\" 2'),
    ("password", "db:\n  password: §\n  port: 5432", "swordfish"),
    ("password", "{user: app, password: §, port: 1}", "hunter2"),
    ("password", "**Password:** §", "Sommer2024!"),
    ("password", "password: §", "пароль-секрет"),
    ("password", "passphrase = '§'", "correct horse battery staple"),
    ("password", 'password: str = "§"', "hunter2"),
    ("password", "config['smtp_password'] = '§'", "hunter2"),
    ("password", "Server=db;Uid=app;Pwd=§;Encrypt=true", "swordfish"),
    ("password", "/login?user=app&password=§&next=1", "hunter2"),
    ("password", "<password>§</password>", "swordfish"),
    ("password", "tool --password § --verbose", "hunter2"),
    ("password", "tool --db-password=§", "swordfish"),
    ("password", "curl -s -u app:§ localhost", "swordfish"),
    ("password", "mysql -u root -p§ shop", "swordfish"),
    ("password", "CREATE USER app WITH PASSWORD '§';", "swordfish"),
    ("password", "password: §", "Xk9(pq2Lm"),
    ("password", "PASSWORD=§", "my.pet.name"),
    ("password", "password: §", "Pa(ss)w0rd9"),
    ("password", "the pwd is §", "hunter00x"),
    ("password", 'WiFi.begin("Office", "§");', "93817264"),
    ("password", 'get(url, auth=("admin", "§"))', "swordfish"),
    ("password", "bcrypt.hash('§', 10)", "correct horse battery staple"),
    ("password", "Passwort: § # alt", "correct horse battery 9"),
    ("password", "the password is §", "Pa[ss]w0rd9"),
    ("password", "password: §\nport: 1", "correct horse battery 9"),
    ("password", "The passphrase is §.", "correct horse battery staple"),
    ("password", 'password = "§"', "12.05.1990"),
    ("password", "ENV DB_PASSWORD §", "hunter2"),
    ("password", "use password § to log in", "hunter2!x"),
    ("password", "the password is §", "hunter2!x"),
    ("password", "The password for the staging box is §.", "hunter2"),
    ("password", 'I changed the password to "§"', "swordfish"),
    ("secret", "aws_secret_access_key = §", NOISE[:13] + "/" + NOISE[13:]),
    ("secret", "X-Api-Key: §", "123e4567-e89b-12d3-a456-426614174000"),
    ("secret", "client_secret: '§'", "plain-words"),
    ("secret", "DEPLOY_TOKEN=§", "abcdefgh"),
    ("secret", "- name: DB_PASSWORD\n  value: §", "swordfish"),
    ("secret", "tool --api-key §", NOISE),
    ("secret", "my API key is §, keep it safe", NOISE),
    ("token", 'token = "§"', SHA),
    ("token", "MAPS_KEY=§", NOISE),
    ("webhook", "https://hooks.slack" + ".com/services/§", "T0001/B0002/" + NOISE[:24]),
    ("base64", '<img src="data:image/png;base64,§">', BLOB[:40]),
    ("base64", "before § after", BLOB),
    ("base64", "before\n§\nafter", "\n".join(KEY_LINES)),
    ("binary", "ELF§ done", "\0\1\2a\0\0bc\3" * 20),
]

ORDINARY = [
    f"commit {SHA[:40]} sha256:{SHA} {SHA * 4}",
    "123e4567-e89b-12d3-a456-426614174000",
    f'"integrity": "sha512-{BLOB[:86]}=="',
    "pkg@1.2.3 @scope/pkg@latest actions/checkout@v4.1.0 icon@2x.png getty@tty1.service",
    "git@github.com:a/b ssh://git@example.com/a/b.git",
    "x = 1\n@pytest.fixture\n+@app.route('/')\n-@functools.cache\n\t@a.setter",
    "y = x@self.weight",
    "/srv/" + "Projects/shop/node_modules/left-pad/" * 10,
    "=" * 300,
    "password = get_password()",
    "password = self.config.password",
    "connect(user=user, password=password, passwd=pw)",
    "def login(password: str, secret: SecretStr | None = None):",
    "password: string;",
    "password: the user's password",
    'getpass("Password: ") + ask("Again: ")',
    '{"password": "Enter your password"}',
    "if password == other:",
    "token: str",
    'token = "identifier"',
    "token = tokens[position1a]",
    "max_tokens = 4096",
    "MAX_TOKENS=4096",
    'api_key=os.environ["KEY"]',
    'API_KEY=os.getenv("KEY")',
    "Settings(API_KEY=config.key, DB_PASSWORD=args.db)",
    "Hash the password sha256 first. Second pass: utf8.",
    "api_key = Sha256Key()",
    "apiKey: process.env.API_KEY,",
    "API_KEY=your-key-here",
    "GITHUB_TOKEN=${TOKEN} DB_PASSWORD=$DB_PASSWORD API_KEY=<key>",
    "password: ${{ secrets.DB_PASSWORD }}",
    "password: secret://entity/field",
    "See secret://entity/field.",
    "Authorization: Bearer $TOKEN",
    'headers = {"Authorization": f"Bearer {token}"}',
    "postgres://app:${PASSWORD}@db.example.com/shop http://localhost:8080/a@b",
    "PWD=/srv/shop",
    f"nextToken: {NOISE}",
    "The password is required. The password is 12 characters long. The token is expired.",
    "Use --password to set it, or --password-stdin.",
    "task-queue-consumer-with-a-long-name sk-learn hf_hub_download npm_config_cache",
    f'if line == "{BEGIN}":\n    start()\nelif line == "{END}":',
    "\ufeffone\r\ntwo\rthree\u2028four 日本語 🦛\n",
    "\x1b[31mred\x1b[0m " * 30,
    "",
]

SENSITIVE = [token for _, token in TOKENS] + [t.replace("§", s) for _, t, s in IN_CONTEXT]


@pytest.mark.parametrize(("kind", "token"), TOKENS)
@pytest.mark.parametrize("place", ["§", "é (§).", '"one\\n§\\ntwo"', "\x1b[1m §"])
def test_a_token_is_replaced_wherever_it_stands(kind, token, place):
    assert redact(place.replace("§", token)) == place.replace("§", f"[redacted:{kind}]")


@pytest.mark.parametrize(
    ("kind", "text", "secret"), IN_CONTEXT, ids=lambda value: ascii(value[:30])
)
def test_only_the_value_is_replaced_in_plain_text_and_in_json(kind, text, secret):
    before, after = text.replace("§", secret), text.replace("§", f"[redacted:{kind}]")
    assert redact(before) == after
    if kind != "binary":
        assert json.loads(redact(json.dumps(before))) == after


@pytest.mark.parametrize("form", FORMS, ids=lambda form: ascii(form[:30]))
def test_a_password_goes_however_it_is_written(form):
    for password in ("Wd81pRk5Hs2qN", "hunter42", "Sommer2024!", "Tr0ub4dor&3"):
        text = form.replace("§", password)
        for redacted in (redact(text), json.loads(redact(json.dumps(text)))):
            assert password[:3] not in redacted and password[-2:] not in redacted
        # All else stays, except an email address.
        expected = re.sub(r"\w+@corp.example", "§", form)
        assert re.sub(r"\[redacted:\w+\]", "§", redact(text)) == expected


@pytest.mark.parametrize(
    "form",
    [
        "the password is §",
        "mysql -p§ shop",
        "keytool -storepass § -list",
        "user,password\nana,§",
        "machine shop login ana password §",
        'add_argument("--password", default="§")',
    ],
)
@pytest.mark.parametrize("password", ["swordfish", "correct-horse-battery"])
def test_a_password_of_words_goes_where_no_ordinary_word_would_stand(form, password):
    assert password not in redact(form.replace("§", password))


@pytest.mark.parametrize("form", [*CALLS, *REMARKS], ids=lambda form: ascii(form[:30]))
@pytest.mark.parametrize("password", ["hunter00x", "plum-otter-barren"])
def test_a_password_in_lower_case_goes_from_a_call_or_a_remark(form, password):
    assert password not in redact(form.replace("§", password))


@pytest.mark.parametrize(
    "repeat", ["p@ss/w0rd!x", "p%40ss%2Fw0rd%21x", "p@ss/w0rd\\!x", "cEBzcy93MHJkIXg="]
)
def test_a_text_hides_its_own_repeats_in_other_spellings(repeat):
    text = redact(f"got {repeat} back\nDB_PASSWORD=p@ss/w0rd!x")
    assert text == "got [redacted:password] back\nDB_PASSWORD=[redacted:password]"


@pytest.mark.parametrize(
    "unit", ["password ", "password,", "curl a ", "senha ", "\\", 'password: "']
)
def test_a_very_long_line_ends_and_gives_up_its_secret(unit):
    assert "hunter42" not in redact(unit * 20_000 + "\nDB_PASSWORD=hunter42")


@pytest.mark.parametrize("text", [*ORDINARY, *HARMLESS], ids=lambda text: ascii(text[:30]))
def test_ordinary_text_is_untouched(text):
    assert redact(text) == text
    assert redact(json.dumps(text)) == json.dumps(text)


@pytest.mark.parametrize(
    "key",
    [
        pytest.param("\n".join(KEY), id="whole"),
        pytest.param("\r\n".join(KEY), id="crlf"),
        pytest.param("\\n".join(KEY), id="escaped"),
        pytest.param("\\\\n".join(KEY), id="escaped twice"),
        pytest.param(" ".join(KEY), id="on one line"),
        pytest.param("\n+".join(KEY), id="in a diff"),
        pytest.param('\\n" +\n  "'.join(KEY), id="in source code"),
        pytest.param("\n    12→".join(KEY), id="numbered with arrows"),
        pytest.param("\n    12\t".join(KEY), id="numbered with tabs"),
        pytest.param("\nkeys/id.pem-12-".join(KEY), id="from grep"),
        pytest.param("\n".join(KEY[:3]), id="end cut off"),
        pytest.param("\n".join(KEY[-3:]), id="start cut off"),
        pytest.param("\n".join([BEGIN, "Proc-Type: 4,ENCRYPTED", "", *KEY[1:]]), id="encrypted"),
    ],
)
def test_a_private_key_goes_and_its_surroundings_stay(key):
    assert redact(f"Found:\n{key}\nWhat next?") == "Found:\n[redacted:private-key]\nWhat next?"


def test_nuls_and_lone_surrogates_are_cleaned_for_storage():
    text = redact(json.loads(r'"a\udcb2b\ud83dc\u0000d\u2028e"'))
    assert text == "a\ufffdb\ufffdc\ufffdd\u2028e"
    database = sqlite3.connect(":memory:")
    assert database.execute("select ?, length(?)", (text, text)).fetchone() == (text, 9)
    database.close()


def test_every_secret_of_a_long_text_is_found():
    assert redact("DB_PASSWORD=hunter2\n" * 5_000) == "DB_PASSWORD=[redacted:password]\n" * 5_000


PIECES = st.sampled_from([*SENSITIVE, *ORDINARY, *KEY, "password", "token", *"=:@\"'\\ \n"])


@settings(max_examples=300)
@given(st.lists(PIECES | st.text(st.characters(), max_size=5)).map("".join))
def test_redacting_twice_changes_nothing(text):
    once = redact(text)
    assert b"\0" not in once.encode()
    assert redact(once) == once


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*SENSITIVE, *ORDINARY]), max_size=5),
    st.sampled_from(["\n", "\r\n", " ", "\t"]),
    st.booleans(),
)
def test_redacted_text_survives_inside_a_json_prompt(pieces, gap, ascii_only):
    prompt = redact(gap.join(pieces))
    for _ in range(2):
        prompt = json.dumps({"text": prompt, "role": "user"}, ensure_ascii=ascii_only)
        assert redact(prompt) == prompt


@pytest.mark.parametrize(
    "character",
    "\0\x1b\x7f\x85\xad\u200b\u200f\u202e\u2066\u3164\ufe0f\ufeff\ue000\U000e0041",
    ids=ascii,
)
def test_hidden_characters_are_located(character):
    assert list(hidden_characters(f"é{character}🦛{character}")) == [1, 3]


def test_visible_text_holds_no_hidden_character():
    assert list(hidden_characters("tab\tline\r\nno\xa0break e\u0301 日本語 שלום 🦛")) == []
