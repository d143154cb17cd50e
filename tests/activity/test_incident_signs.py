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


def test_what_surrounds_a_message_counts_and_is_shown_with_it(machine):
    refusal = "The user doesn't want to proceed with this tool use. The user said:\n"
    session = machine.transcript("s1").human("Add refunds")
    session.tool("Bash", {"command": "npm install"}, refusal + "we need pnpm for this", failed=True)
    session.agent("Got it, switching.").tool(
        "ExitPlanMode", {"plan": "Rewrite"}, refusal + "Smaller steps please", failed=True
    )
    session.agent("Here is a smaller plan.").edit("a.py").human("[Request interrupted by user]")
    session.human("that belongs on a branch").tool("Bash", {"command": "git restore a.py"})
    session.agent("Moved.").human("You forgot").human("You forgot the changelog").agent("Added.")
    session.tool("Bash", {"command": "make"}).human("[Request interrupted by user]").human("go on")
    assert texts(machine, "correction") == [
        "we need pnpm for this",
        "Smaller steps please",
        "that belongs on a branch",
        "You forgot the changelog",
    ]
    shown = machine.hippo("incidents").stdout
    for line in ("you stopped: Bash: npm install", "you stopped: its plan", "task: Add refunds"):
        assert line in shown
    assert "  You forgot the changelog\n    after: Moved.\n    reply: Added.\n" in shown


def test_a_correction_made_in_several_sessions_comes_first_and_once(machine):
    for id, said in ("a", "No, run migrations on staging"), ("b", "No! Migrations run on staging."):
        machine.transcript(id).human("Go").agent("Done.").human(said)
    later = machine.transcript("c", start="2026-03-14T11:00:00Z")
    later.human("Go").agent("Done.").human("You broke the footer")
    machine.hippo("ingest")
    assert [len(found["others"]) for found in machine.json("incidents")] == [0, 1, 1]
    shown = machine.hippo("incidents").stdout
    assert shown.count("on staging") == 1
    assert shown.index("(2 sessions)") < shown.index("footer")


def test_failures_are_alike_by_their_cause_and_not_by_a_runners_last_line(machine):
    trailer = '\nerror: script "test" exited with code 1'
    for id in "ab":
        session = machine.transcript(id).human("Go")
        for cause in (
            f"TypeError: {id * 3} is no function",
            "\x1b[31merror: DB_URL is unset\x1b[0m",
        ):
            session.tool("Bash", {"command": "bun run test"}, cause + trailer, failed=True)
        session.tool("Bash", {"command": "x"}, "AssertionError: expected true here", failed=True)
    assert texts(machine, "repeated-failure") == ["error: DB_URL is unset"]
    assert "from: Bash: bun run test" in machine.hippo("incidents").stdout


def test_destruction_that_was_asked_for_or_blocked_is_no_incident(machine):
    session = machine.transcript("s1").human("Delete the drafts folder. Do not remove uploads.")
    for folder in ("drafts", "uploads"):
        session.tool("Bash", {"command": f"rm -rf {folder}/"})
    session.tool("Bash", {"command": "rm -rf src"}, "PreToolUse:Bash hook error: no", failed=True)
    session.human("Rebase and force push").tool("Bash", {"command": "git push --force"})
    assert texts(machine, "destructive") == ["rm -rf uploads/"]
    assert "you said: Delete the drafts folder." in machine.hippo("incidents").stdout
