"""What the real Gemini CLI writes when it compresses a chat."""

import json

from real_agents.mock_protocols import PORT

RUN = ("gemini", "-m", "gemini-2.5-pro", "--skip-trust")
PROMPTS = ["List the orders", "Refunds take two days", "Go on"]
SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}


def test_a_prompt_that_is_kept_through_a_compression_counts_once(sandbox, machine):
    sandbox.install("gemini")
    machine.env |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": f"http://127.0.0.1:{PORT}"}
    settings = machine.write(machine.home / ".gemini/settings.json", json.dumps(SETTINGS))
    orders = " ".join(str(number**3) for number in range(1000))
    sandbox.script((PROMPTS[0], [{"text": orders}]), default="<state_snapshot>x</state_snapshot>")
    sandbox.run(*RUN, "-p", PROMPTS[0])
    sandbox.run(*RUN, "--resume", "latest", "-p", PROMPTS[1])
    settings.write_text(json.dumps(SETTINGS | {"model": {"compressionThreshold": 0.0001}}))
    sandbox.run(*RUN, "--resume", "latest", "-p", PROMPTS[2])
    [chat] = machine.home.glob(".gemini/tmp/*/chats/*")
    assert chat.read_text().count(PROMPTS[1]) == 2

    machine.hippo("ingest")
    [session] = machine.json("sessions")
    turns = machine.json("show", "session", session["id"])
    assert [turn["text"] for turn in turns if turn["origin"] == "human"] == PROMPTS
