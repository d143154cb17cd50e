"""Which words and commands count as incidents, through one transcript each."""

from hypothesis import given
from hypothesis import strategies as st

from hippo_activity.destruction import destructive_part
from hippo_core.storage import Turn

DESTRUCTIVE = [
    "rm -rf src/legacy",
    "cd api && sudo rm -r -f ~/data 2>/dev/null",
    "rm -rf build uploads",
    'rm -rf "$HOME/photos"',
    "git -C api reset --hard origin/main",
    "git push origin main --force",
    "git clean -fdx",
    "git checkout -- .",
    "bash -lc 'git stash clear'",
    "psql shop -c 'DROP TABLE orders'",
    "cat <<EOF > note\nit's text\nEOF\nterraform destroy",
]
HARMLESS = [
    "echo 'rm -rf /'",
    'git commit -m "Warn about this\n\ngit reset --hard loses work"',
    "cat > clean.sh <<'EOF'\nrm -rf src\nEOF",
    "ls # then; rm -rf src",
    "grep -rn 'DROP TABLE' migrations",
    "rm -rf node_modules dist/ .pytest_cache shop.egg-info 2>/dev/null",
    "rm -rf /tmp/trial",
    "cd /tmp && rm -rf trial",
    'rm -rf "$work"',
    "unzip kit.zip && cp -r kit-main/lib vendor && rm -rf kit.zip kit-main",
    "rm notes.txt",
    "git clean -fdn",
    "git push --force-with-lease",
    "git restore --staged .",
    "git rm -r --cached vendor",
]
CORRECTIONS = [
    "No, use the staging database.",
    "That\u2019s not what I asked for",
    "you forgot the migration",
    "I told you to keep the old name",
    "Please revert that.",
]
OTHER_WORDS = [
    "no problem, go on",
    "No, thanks",
    "tell me if that's wrong",
    'The log says "you forgot the key"',
    "Stop the server and run the tests",
    "Don't forget the changelog",
]


def texts(machine, kind):
    machine.hippo("ingest")
    return [found["text"] for found in machine.json("incidents")[::-1] if found["kind"] == kind]


def test_only_commands_that_ran_and_destroy_something_are_reported(machine):
    session = machine.transcript("s1").human("Tidy up")
    for command in [*DESTRUCTIVE, *HARMLESS]:
        session.tool("Bash", {"command": command, "description": "Like this; rm -rf src"})
    session.tool("Write", {"file_path": "/shop/x.sh", "content": "\nrm -rf src"})
    refusal = "The user doesn't want to proceed with this tool use."
    session.tool("Bash", {"command": "rm -rf src"}, refusal, failed=True)
    found = texts(machine, "destructive")
    assert len(found) == len(DESTRUCTIVE), found
    assert found[1] == "rm -r -f ~/data"
    assert [i["turn"] for i in machine.json("incidents")[::-1]] == list(range(1, 2 * len(found), 2))


def test_corrections_are_a_persons_objections_to_what_the_agent_did(machine):
    session = machine.transcript("s1").human("No, this opens the session")
    for said in [*CORRECTIONS, *OTHER_WORDS]:
        session.agent("Done.").human(said)
    session.agent("Shall I deploy?").human("No, tomorrow.")
    session.agent("No, that's wrong.").human("That's wrong", isMeta=True)
    assert texts(machine, "correction") == CORRECTIONS


@given(st.lists(st.sampled_from([*"'\"\\\n;#<>($ ", "rm -rf ", "git ", "-C ", "<<E", "sh -c "])))
def test_any_shell_text_is_read_and_none_of_it_runs_inside_single_quotes(pieces):
    def part(text):
        return destructive_part(Turn("s", 0, "tool_use", "agent", None, text, "Bash"), "/shop")

    text = "".join(pieces)
    part(text)
    assert part("echo '" + text.replace("'", "") + "'") is None
