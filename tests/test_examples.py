"""What the manual and the help tell people to type exists, and the quick start works."""

import inspect
import re
import shlex

import click
import pytest

from hippo_cli.root import root
from hippo_core.app import Hippo
from support.curating import CONFIRM
from support.documenting import RULES, change, submit
from support.drifting import commit
from support.machine import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
# At the start of a line or after a pipe, and after any variables.
CALL = re.compile(r"(?:^|\| |&& |run: )\s*(?:\$ )?(?:\w+=\S+ )*hippo(?: +(.*))?$", re.M)


@pytest.fixture
def top():
    return click.Context(root, info_name="hippo", obj=Hippo(), **root.context_settings)


def below(context):
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            child = click.Context(group.get_command(context, name), context, name)
            yield child
            yield from below(child)


def unknown_word(context, line):
    """The first command or flag in `line` that hippo lacks."""
    words = iter(shlex.split(line.removesuffix("\\"), comments=True))
    for word in words:
        if word in ("--", "|", "&&", "<", ">", ">>"):
            break
        command = context.command
        if word.startswith("-") and word != "-":
            options = {n: p for p in command.get_params(context) for n in p.opts + p.secondary_opts}
            if word in ("--github", "--remote") and command is root:
                next(words)
            elif (option := options.get(word.partition("=")[0])) is None:
                return word
            elif not option.is_flag and "=" not in word:
                next(words, None)
        elif isinstance(command, click.Group):
            if (child := command.get_command(context, word)) is None:
                return word
            context = click.Context(child, context, word)
    return None


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S)


def test_every_command_and_flag_in_a_code_block_exists(top):
    assert unknown_word(top, "packs upgrade") == "upgrade"
    assert unknown_word(top, "dream --since 7d --wet-run") == "--wet-run"
    calls = [
        (page.name, line)
        for page in PAGES
        if page.name != "commands.md"  # The next test reads its source.
        for _, code in blocks(page)
        for line in CALL.findall(code)
    ]
    assert len(calls) > 50
    assert [call for call in calls if unknown_word(top, call[1])] == []


def test_help_has_one_line_summaries_and_valid_examples(top):
    faults = []
    for context in below(top):
        text, path = inspect.cleandoc(context.command.help), context.command_path
        examples = CALL.findall("".join(re.findall(r"\x08\n(.*?)(?:\n\n|\Z)", text, re.S)))
        takes_arguments = any(
            p.required or type(p) is click.Argument for p in context.command.params
        )
        if takes_arguments and not examples:
            faults.append(f"{path} has no example")
        faults += [f"{path}: {line}" for line in examples if unknown_word(top, line)]
        if context.parent is top and len(context.command.get_short_help_str(200)) > 64:
            faults.append(f"the summary of {path} does not fit a line")
    assert faults == []


def test_the_quick_start_runs_as_written(machine):
    said = "We drop the retry queue, because it charged customers twice."
    commit(machine, {"CLAUDE.md": RULES})
    machine.transcript("3f1c9a52").human(said)
    machine.script_model(CONFIRM)
    shown = ""
    for language, code in blocks(REPOSITORY / "docs/quick-start.md"):
        if "--approve ID" in code:
            # In place of a model's correction.
            [waiting] = submit(machine, change(machine, "CLAUDE.md", "`trunk`", "`main`")).proposals
            code = code.replace("--approve ID", f"--approve {waiting}")
        if language == "sh" and not re.search("uv tool|hippo dashboard", code):
            code = code.replace("hippo setup\n", "hippo setup --yes\n")
            shown += machine.run("sh", "-ec", code).stdout
    assert shown.count(said) >= 2
    assert "Added claude-code hooks." in shown
    assert "Dream over 1 session " in shown
    assert "Branch from `main`" in machine.read("CLAUDE.md")
    assert "The branch was renamed" in shown
