"""Which names are drift, in each language and library, and what they became."""

import pytest

from support.drifting import check, commit, stale

CLICK = '@cli.command()\n@click.option("--yes")\ndef {}(yes):\n    """Does it."""\n    {}\n'
COBRA = 'var c = &cobra.Command{{\n\tUse: "{} [id]",\n}}\nfunc refund() {{}}\n'
CLAP = (
    "#[derive(Parser)]\nstruct Args {{\n    #[arg(short, long)]\n    {}: bool,\n    id: u8,\n}}\n"
)
VARIANTS = "#[derive(Subcommand)]\nenum Commands {{\n    Pay,\n{}}}\nstruct Refund;\n"
SWITCH = 'switch os.Args[1] {{\ncase "pay":\n\tpay()\n{}}}\nfunc refund() {{}}\n'

# The file, its text before and after, what a document says, and what is found.
GONE = {
    "shell command": (
        "shop",
        "case $1 in\n  seed) x;;\nesac\n",
        "",
        "`./shop seed`",
        "./shop seed",
    ),
    "program": ("pyproject.toml", 'name = "cart"\n', "", "`cart pay`", "cart"),
    "function": ("a.py", "def load_cart():\n    pass\n", "", "`load_cart()`", "load_cart"),
    "plain call": ("a.py", "def settle():\n    pass\n", "", "Call `settle()`.", "settle"),
    "class": ("a.rb", "class Ledger\nend\n", "", "The `Ledger` adds.", "Ledger"),
    "in prose": ("a.go", "func loadCart() {}\n", "", "First loadCart runs.", "loadCart"),
    "type in prose": ("a.go", "type CartStore struct{}\n", "", "A CartStore has it.", "CartStore"),
    "C": ("a.c", "static int cart_total(void)\n{\n}\n", "", "`cart_total`", "cart_total"),
    "Java": ("A.java", "  public int cartTotal() {\n  }\n", "", "`a.cartTotal()`", "a.cartTotal"),
    "accents": ("a.py", "def größe_holen():\n    pass\n", "", "`größe_holen`", "größe_holen"),
    "variable": ("a.js", "use(process.env.SHOP_KEY)\n", "", "Set SHOP_KEY first.", "SHOP_KEY"),
    "exported": ("a.sh", 'pay "$SHOP_KEY"\n', "", "```sh\nexport SHOP_KEY=1\n```", "SHOP_KEY"),
    "setting": ("a.py", 'n = conf["retries"]\n', "", "```yaml\nretries: 3\n```", "retries"),
    "dotted": ("a.yml", "pay:\n  tries: 3\n", "pay:\n", "`pay.tries`", "pay.tries"),
    "sample": ("a.ts", "export function payNow() {}\n", "", "```ts\npayNow()\n```", "payNow"),
    "now a comment": ("a.py", "MAX_ITEMS = 3\n", "# MAX_ITEMS = 3\n", "`MAX_ITEMS`", "MAX_ITEMS"),
    "in a docstring": ("a.py", "max_n = 3\n", '"""No\nmax_n here."""\n', "`max_n`", "max_n"),
    "in a block": ("a.c", "int max_n;\n", "/*\n max_n\n*/\n", "`max_n`", "max_n"),
    "argparse": ("a.py", 'p.add_argument("--local")\n', 'x = "local"\n', "`--local`", "--local"),
    "go flag": ("a.go", 'flag.Bool("dry-run", false, "")\n', "", "`--dry-run`", "--dry-run"),
    "thor": ("a.rb", "option :skip_push, type: :boolean\n", "", "`--skip-push`", "--skip-push"),
    "getopt": ("a.c", '{"quiet", no_argument, 0, 1},\n', "", "Pass --quiet.", "--quiet"),
    "shell flag": ("a.sh", "case $1 in\n  --fast) x=1;;\nesac\n", "", "`--fast`", "--fast"),
    "click": (
        "a.py",
        CLICK.format("refund", "refund"),
        "refund = 1\n",
        "`shop refund`",
        "shop refund",
    ),
    "cobra": (
        "a.go",
        COBRA.format("refund"),
        "func refund() {}\n",
        "`shop refund 1`",
        "shop refund",
    ),
    "clap": (
        "a.rs",
        VARIANTS.format("    Refund,\n"),
        VARIANTS.format(""),
        "`shop refund`",
        "shop refund",
    ),
    "switch": (
        "a.go",
        SWITCH.format('case "refund":\n'),
        SWITCH.format(""),
        "`shop refund`",
        "shop refund",
    ),
    "make": (
        "Makefile",
        "lint:\n\tx lint\nall:\n",
        "all:\n\tx lint\n",
        "```\n$ make all lint\n```",
        "make all lint",
    ),
    "just": ("justfile", "seed n:\n  x seed\n", "up:\n  x seed\n", "`just seed 3`", "just seed"),
    "script": (
        "package.json",
        '{"scripts": {"db:up": "x"}}',
        "{}",
        "`npm run db:up`",
        "npm run db:up",
    ),
    "written file": (
        "a.py",
        'open("carts.json")\n',
        "",
        "`~/.shop/carts.json`",
        "~/.shop/carts.json",
    ),
}
ALIVE = {
    "a tool's key": ("compose.yml", "web:\n  ports: []\n", "", "```yaml\nports: []\n```"),
    "a sample's function": (
        "a.py",
        "class A:\n  def on_error(s): ...\n",
        "",
        "```py\ndef on_error(e):\n```",
    ),
    "a flag's value": ("a.py", 'add_parser("refund")\n', "", "`shop -m refund`"),
    "a dependency": ("Cargo.toml", 'left-pad = "1"\n', "", "`left-pad`"),
    "a local variable": ("a.py", "def f():\n    tmp_dir = 1\n", "", "`tmp_dir`"),
    "in a long text": ("a.py", 'HELP = """\n  BANK_KEY=1\n"""\n', "", "`BANK_KEY`"),
    "a blank to fill": ("a.py", 'x = d["out-file"]\n', "", "`shop pay <out-file>`"),
    "a line of output": ("a.py", 'add_parser("hooks")\n', "", "```\nskipping hooks\n```"),
    "after a help text": (
        "a.rs",
        VARIANTS.format("    Refund,\n"),
        VARIANTS.format('    #[x(r#"\n}"#)]\n    Refund,\n'),
        "`shop refund`",
    ),
    "never had": ("a.py", "x = 1\n", "", "`load_cart`"),
    "only in a comment": ("a.py", "# load_cart = 1\n", "", "`load_cart`"),
    "only in a test": ("tests/a.py", "def load_cart(): ...\n", "", "`load_cart`"),
    "only in an inline test": (
        "a.rs",
        "#[cfg(test)]\nmod t {\n  fn a_cart() {}\n}\n",
        "",
        "`a_cart`",
    ),
    "only in an example": ("examples/a.py", "def load_cart(): ...\n", "", "`load_cart`"),
    "vendored": ("vendor/a.go", "func loadCart() {}\n", "", "`loadCart`"),
    "generated": ("a.go", "// Code generated by x.\nfunc loadCart() {}\n", "", "`loadCart`"),
    "binary": ("a.dat", b"\0\nload_cart = 1\n", "", "`load_cart`"),
    "huge": ("a.py", "load_cart = 1\n" * 100_000, "", "`load_cart`"),
    "a library's": ("a.js", "import { useMemo } from 'r'\nuseMemo(f)\n", "", "`useMemo`"),
    "a system's": ("a.py", 'os.environ["HTTP_PROXY"]\n', "", "`HTTP_PROXY`"),
    "plain word": ("a.py", "timeout = 1\n", "", "The `timeout` is long."),
    "last part lives": ("a.py", "old_conf.max_n = 1\n", "c.max_n = 1\n", "`old_conf.max_n`"),
    "after an address": ("a.js", "let maxN\n", "f('http://x', maxN)\n", "`maxN`"),
    "passed to git": ("a.py", 'run(["git", "--porcelain"])\n', "", "`--porcelain`"),
    "git's own": ("a.py", 'add_argument("--amend")\n', "", "`git commit --amend`"),
    "git's command": ("a.py", 'add_parser("stash")\n', "", "`git stash`"),
    "a command that we wrap": ("git/a.js", "if (cmd == 'pull') go()\n", "", "`git pull`"),
    "the only command": ("a.py", "@app.command\ndef main(): ...\n", "", "`shop merge main`"),
    "a local in a block": ("a.ts", "if (a) {\n  const tmpDir = 1\n}\n", "", "`tmpDir`"),
    "a sample's value": ("a.ts", "type A = {\n  cartId: 1\n}\n", "", "```ts\npay(cartId)\n```"),
    "in the manual's site": ("docs/home.js", "class CartBot {}\n", "", "`CartBot`"),
    "a translation's key": ("locales/en.json", '{"payNow": "Pay"}', "", "`payNow`"),
    "a linter's key": (".eslintrc.yml", "plugins: []\n", "", "```yaml\nplugins: []\n```"),
    "composed flag": (
        "a.py",
        'add_argument("--dry-run")\n',
        'dry_run = 1\nadd(f"--{n}")\n',
        "`--dry-run`",
    ),
    "negated flag": ("a.py", 'option("--no-color")\n', 'option("--color")\n', "`--no-color`"),
    "derived flag": (
        "a.rs",
        'Arg::new("x").long("dry-run")\n',
        CLAP.format("dry_run"),
        "`--dry-run`",
    ),
    "wrapped flag": ("a.go", 'flag.Bool("fast", false, "")\n', 'addFlag("fast")\n', "`--fast`"),
    "prefixed": ("a.py", 'getenv("SHOP_PORT")\n', 'prefix = "SHOP_"\nport = 1\n', "`SHOP_PORT`"),
    "suffixed": ("a.py", 'getenv("BANK_URL")\n', 'getenv(f"{n}_URL")\nn = "bank"\n', "`BANK_URL`"),
    "command table": (
        "a.js",
        "cli.command('refund')\n",
        "const all = {\n  refund: run,\n}\n",
        "`shop refund`",
    ),
    "pattern rule": ("Makefile", "test-a:\n\tx\n", "test-%:\n\tx $*\n", "`make test-a`"),
    "a sample's own": (
        "a.py",
        "my_cart = 1\n",
        "",
        "```python\nmy_cart = Cart()\nmy_cart.pay()\n```",
    ),
}
RENAMED = {
    "function": ("a.py", "def {}(x):\n    return x\n", "get_cart", "fetch_basket", "{}"),
    "method": ("a.py", "class A:\n  def {}(s):\n    pass\n", "get_cart", "basket", "a.{}"),
    "variable": ("a.go", 'key := os.Getenv("{}")\n', "SHOP_KEY", "STORE_TOKEN", "{}"),
    "flag": ("a.py", 'p.add_argument("{}", dest="dry_run")\n', "--dry-run", "--preview", "{}"),
    "go flag": ("a.go", 'flag.Bool("{}", false, "Hurry")\n', "fast", "quick", "--{}"),
    "clap flag": ("a.rs", CLAP, "fast", "quick", "--{}"),
    "command": ("a.go", COBRA, "refund", "repay", "shop {}"),
    "make": ("Makefile", ".PHONY: {0}\n{0}:\n\truff\n", "lint", "check", "make {}"),
    "script": ("package.json", '{{"scripts": {{\n"{}": "x"\n}}}}', "db:up", "db:start", "pnpm {}"),
}
NOT_RENAMED = {
    "another body": ("def get_cart():\n    return 1\n", "def get_user():\n    ask()\n"),
    "turned to one that was there": ("get_cart = a\nx = get_cart()\n", "x = get_user()\n"),
    "split in two": ("get_cart = 1\nf(get_cart)\n", "get_a = 1\nf(get_b)\n"),
    "merged with another": ("get_cart = 1\nget_bag = 1\n", "get_all = 1\n"),
    "an entry for another": ('a = [\n"get_cart",\n]\n', 'a = [\n"send_mail",\n]\n'),
    "a secret": ('key = "get_cart"\n', f'key = "ghp_{"a1B2c3" * 6}"\n'),
}


@pytest.mark.parametrize("case", GONE)
def test_a_name_that_the_code_lost_is_found(machine, case):
    path, before, after, text, name = GONE[case]
    commit(machine, {path: before})
    assert stale(machine, text) == {}
    removal = commit(machine, {path: after}, "Drop it")
    (found,) = check(machine, text).drift
    assert (found.name, found.commit, found.subject, found.file) == (name, removal, "Drop it", path)
    assert found.now is None


@pytest.mark.parametrize("case", ALIVE)
def test_a_name_that_only_looks_stale_is_not(machine, case):
    path, before, after, text = ALIVE[case]
    commit(machine, {path: before})
    commit(machine, {path: after})
    assert stale(machine, text) == {}


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("case", RENAMED)
def test_a_rename_is_spelt_as_the_document_needs_it(machine, case, is_committed):
    path, code, old, new, written = RENAMED[case]
    commit(machine, {path: code.format(old)})
    machine.write(path, code.format(new))
    if is_committed:
        commit(machine)
    assert stale(machine, f"`{written.format(old)}`") == {written.format(old): written.format(new)}


@pytest.mark.parametrize("case", NOT_RENAMED)
def test_what_may_not_be_a_rename_is_none(machine, case):
    before, after = NOT_RENAMED[case]
    commit(machine, {"a.py": before, "b.py": "get_user = 1\n" * ("there" in case)})
    commit(machine, {"a.py": after})
    assert stale(machine, "`get_cart`") == {"get_cart": None}


def test_renames_are_followed_to_a_name_that_lives(machine):
    code = "def {}():\n    return 1\n"
    ids = [commit(machine, {"a.py": code.format(name)}) for name in ("a_one", "a_two", "a_three")]
    (found,) = check(machine, "`a_one`").drift
    assert (found.commit, found.now) == (ids[1], "a_three")
    commit(machine, {"a.py": ""})
    assert stale(machine, "`a_one`") == {"a_one": None}


def test_neighbours_that_are_renamed_together_keep_apart(machine):
    commit(machine, {"a.py": "OLD_HOST = None\nOLD_PORT = None\n"})
    commit(machine, {"a.py": "NEW_PORT = None\nNEW_HOST = None\n"})
    assert stale(machine, "`OLD_HOST`, `OLD_PORT`") == {
        "OLD_HOST": "NEW_HOST",
        "OLD_PORT": "NEW_PORT",
    }


def test_a_class_is_followed_into_its_renamed_file(machine):
    code = "public class {} {{\n  int total() {{ return 1; }}\n}}\n"
    commit(machine, {"CartStore.java": code.format("CartStore")})
    commit(machine, {"CartStore.java": None, "BagStore.java": code.format("BagStore")})
    assert stale(machine, "`CartStore.total()`") == {"CartStore": "BagStore"}


def test_a_deleted_file_does_not_take_anothers_heir(machine):
    def files(*names):
        return {f"{name}.js": f"export default {{\n  name: '{name}',\n}}\n" for name in names}

    commit(machine, files("stop_cart", "get_cart_total"))
    commit(machine, dict.fromkeys(files("stop_cart", "get_cart_total")) | files("get_cart_sum"))
    assert stale(machine, "`stop_cart`, `get_cart_total`") == {
        "stop_cart": None,
        "get_cart_total": "get_cart_sum",
    }


def test_a_name_lives_while_any_code_has_it_but_not_in_a_test(machine):
    commit(machine, {"a.py": "max_n = 1\n"})
    commit(machine, {"a.py": None, "b.py": "max_n = 2\n", "a_test.go": "max_n := 1\n"})
    assert stale(machine, "`max_n`") == {}
    last = commit(machine, {"b.py": ""})
    assert [found.commit for found in check(machine, "`max_n`").drift] == [last]


def test_a_command_called_test_is_no_test(machine):
    commit(machine, {"src/main.rs": 'Command::new("test")\n'})
    commit(machine, {"src/main.rs": "", "src/cmd/test.rs": 'Command::new("test")\n'})
    assert stale(machine, "`shop test`") == {}


def test_a_kit_for_the_users_tests_is_code(machine):
    commit(machine, {"lib/shop/fake.rb": "def fake_cart\nend\n"})
    commit(machine, {"lib/shop/fake.rb": None, "lib/shop/test_kit.rb": "def fake_cart\nend\n"})
    assert stale(machine, "`fake_cart`") == {}


def test_a_constant_with_slashes_is_a_name(machine):
    old = 'const StateBranch = "shop/sessions"\nvar logs = "shop/logs"\nvar kind = "text/csv"\n'
    new = 'const StateBranch = "shop/state/v1"\nvar logs = "refs/heads/shop/logs"\n'
    commit(machine, {"main.go": old})
    commit(machine, {"main.go": new})
    text = "Push `shop/sessions` and `shop/logs` as `text/csv`, on `feature/anything`.\n"
    assert stale(machine, text) == {"shop/sessions": "shop/state/v1"}


def test_a_rename_is_proven_beside_another_but_not_by_a_body_that_follows_the_name(machine):
    code = "def {}(x):\n    return env['{}']\n\n\ndef {}(y):\n    return db.{}(y)\n"
    commit(machine, {"shop.py": code.format("load_cart", "SHOP_KEY", "open_till", "open_now")})
    commit(machine, {"shop.py": code.format("read_cart", "SHOP_TOKEN", "shut_till", "shut_now")})
    found = stale(machine, "Call `load_cart` and `open_till`.\n")
    assert found == {"load_cart": "read_cart", "open_till": None}
