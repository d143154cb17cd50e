"""Completion, in the real shells where they are installed."""

import shutil

import pytest

# Read now: the `machine` fixture clears the environment.
SHELLS = {name: shutil.which(name) for name in ("bash", "zsh", "fish")}
# Each loads the script, and prints what Tab would offer after the words in $LINE.
TAB = {
    "bash": """
        eval "$(hippo completion bash)"
        COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _hippo_completion hippo; printf '%s\\n' "${COMPREPLY[@]}"
    """,
    "zsh": """
        compdef() { :; }
        _describe() { print -l -- ${(P)3}; }
        compadd() { print -l -- ${(P)@[-1]}; }
        eval "$(hippo completion zsh)"
        words=(${=LINE}); CURRENT=$#words; _hippo_completion; true
    """,
    "fish": "hippo completion fish | source; complete --do-complete $LINE",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_offers_commands_flags_and_choices_despite_a_broken_plugin(machine, install, shell):
    if not SHELLS[shell]:
        pytest.skip(f"{shell} is not installed")
    install("recast", "import absent", "hippo.commands", ":recast")
    for line, wanted in {
        "hippo reca": "recall",
        "hippo packs upd": "update",
        "hippo dream --dry": "--dry-run",
        "hippo keys add ci --scope cu": "curate",
    }.items():
        offered = machine.run(SHELLS[shell], "-c", TAB[shell], env={"LINE": line}).stdout
        assert [row.split()[0].split(":")[0] for row in offered.splitlines()] == [wanted]
