import pytest

from hippo_core.failures import causes_in
from hippo_memory.fixes.likeness import leading

MESSAGES = [
    ("./cart/tax.go:12:2: undefined: vatRate", "undefined: vatRate", "./cart/tax.go"),
    ("src/tax.ts(12,2): error TS2304: Cannot find name 'vat'.", "TS2304", "src/tax.ts"),
    ("src/tax.ts:12:2 - error TS2304: Cannot find name 'vat'.", "TS2304", "src/tax.ts"),
    ("tax.c:12:2: error: 'vat' undeclared (first use)", "'vat' undeclared", "tax.c"),
    ('tax.py:12: error: Name "vat" is not defined  [name-defined]', '"vat"', "tax.py"),
    ("F821 Undefined name `vat`\n --> tax.py:12:2\n  |\n12 | vat", "F821", "tax.py"),
    ("error[E0425]: cannot find value `vat`\n  --> src/tax.rs:12:2", "E0425", "src/tax.rs"),
    ("/shop/tax.js\n  12:2  error  'vat' is not defined  no-undef", "no-undef", "/shop/tax.js"),
    ("[ERROR] /shop/Tax.java:[12,2] package org.vat does not exist", "org.vat", "/shop/Tax.java"),
    ("e: file:///shop/Tax.kt:12:2 Unresolved reference 'vat'.", "'vat'", "file:///shop/Tax.kt"),
    (r"C:\shop\Tax.cs(12,2): error CS0103: The name 'vat' is unknown", "CS0103", r"C:\shop\Tax.cs"),
    ("tax.rb:12:in `require': cannot load such file -- vat (LoadError)", "vat", "tax.rb"),
    ('PHP Fatal error: Class "Vat" not found in /shop/t.php on line 12', '"Vat"', "/shop/t.php"),
    (
        'Traceback (most recent call last):\n  File "/shop/tax.py", line 12, in <module>\n'
        "    import vat\nModuleNotFoundError: No module named 'vat'",
        "'vat'",
        "/shop/tax.py",
    ),
    ("Error: Cannot find module 'vat'\n    at load (/shop/tax.js:12:2)", "'vat'", "/shop/tax.js"),
    ("sh: 1: protoc: not found", "protoc", None),
    ("Error: connect ECONNREFUSED 127.0.0.1:5432", "5432", None),
    ("--- FAIL: TestVat (0.12s)\n    vat_test.go:12: got 19, want 20", "got 19", "vat_test.go"),
    (
        "____ test_vat ____\n>   assert vat() == 20\nE   assert 19 == 20",
        "test_vat: assert 19",
        None,
    ),
    ("● adds vat\n expect(received).toBe(expected)\n Expected: 20\n Received: 19", "19", None),
]
RUNNERS = [
    ("", "make[1]: *** [Makefile:3: all] Error 1"),
    ("[check] ", "[check] ERROR task failed"),
    ("", "error: Recipe `check` failed on line 4 with exit code 1"),
    ("", "npm error Lifecycle script `check` failed with error:\nnpm error code 1"),
    ("packages/cart build: ", " ELIFECYCLE  Command failed with exit code 1."),
    ("@shop/cart check: ", 'error: script "check" exited with code 1'),
    ("\x1b[35m@shop/cart:check: \x1b[0m", " ERROR  run failed: command  exited (1)"),
    ("", "error: could not compile `shop` (lib) due to 1 previous error"),
    ("", "FAIL\texample.com/shop [build failed]\nFAIL"),
    ("", "FAILURE: Build failed with an exception.\nExecution failed for task ':app:check'."),
    ("", "py312: exit 1 (0.20 seconds) /shop> check\n  py312: FAIL code 1\n  evaluation failed :("),
    ("", "check..........Failed\n- hook id: check\n- exit code: 1"),
    ("web-1  | ", 'task: Failed to run task "check": exit status 1'),
]


@pytest.mark.parametrize(("output", "words", "file"), MESSAGES)
def test_the_cause_is_the_same_under_any_runner_and_on_any_line(output, words, file):
    [cause] = leading(causes_in(output))
    assert (words in cause.text, cause.file) == (True, file)
    for prefix, ending in RUNNERS:
        lines = [prefix + line for line in output.replace("12", "340").split("\n")]
        wrapped = "\r\n".join(["Exit code 1", *lines, ending]).replace("3407.", "127.")
        assert [each.key for each in leading(causes_in(wrapped))] == [cause.key], ending


@pytest.mark.parametrize(
    "output",
    [
        *(ending for _, ending in RUNNERS),
        "TypeError: Cannot read properties of undefined (reading 'id')",
        "AttributeError: 'NoneType' object has no attribute 'total'",
        "panic: runtime error: index out of range [3] with length 3",
        "cart.ts(3,1): error TS1005: ';' expected.",
        "____ test_vat ____\nE   assert False",
        "Error: Request timed out after 30s",
        "cart.go:12:\treturn errors.New(name)",
    ],
)
def test_these_are_no_cause_to_go_by(output):
    assert leading(causes_in(f"Exit code 1\n{output}")) == []


@pytest.mark.parametrize(
    ("output", "old", "new"),
    [
        ("Error: Cannot find module '/shop/dist/main.js'", "main", "worker"),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", "5432", "6379"),
        ("--- FAIL: TestVat (0.1s)\n  vat_test.go:9: got 19, want 20", "19", "21"),
        ("--- FAIL: TestVat (0.1s)\n  vat_test.go:9: got 19, want 20", "TestVat", "TestTip"),
    ],
)
def test_another_name_port_value_or_test_is_another_cause(output, old, new):
    assert causes_in(output)[0].key != causes_in(output.replace(old, new))[0].key
