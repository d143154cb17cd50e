"""Clients that do not start the server in a project."""

from itertools import count

import anyio
import pytest
from mcp.client.stdio import stdio_client

from mcp import ClientSession, StdioServerParameters, types


@pytest.fixture
def recall(machine):
    """Searches through a real client that starts the server in the home folder."""
    cafe = machine.root / "Café menu"
    cafe.mkdir()
    machine.transcript("a", cwd=cafe).human("Ship the beans by sea")
    machine.transcript("b").human("Ship the noodles by air")
    machine.hippo("ingest")

    async def search(arguments, roots, cwd, answers):
        asked = count()

        async def list_roots(context):
            if next(asked) >= answers:
                await anyio.sleep(2.5)
                return types.ErrorData(code=types.INTERNAL_ERROR, message="Too late")
            return types.ListRootsResult(roots=[types.Root(uri=r.as_uri()) for r in roots])

        server = StdioServerParameters(
            command=str(machine.program), args=["mcp", *arguments], env=machine.env, cwd=cwd
        )
        async with (
            stdio_client(server) as streams,
            ClientSession(*streams, list_roots_callback=list_roots) as session,
        ):
            await session.initialize()
            await session.list_tools()
            found = (await session.call_tool("recall", {"query": "ship"})).content[0].text
        return {word for word in ("beans", "noodles") if word in found}

    def recall(*arguments, roots=(cafe,), cwd=machine.home, answers=9):
        return anyio.run(search, arguments, roots, cwd, answers)

    return recall


def test_the_project_is_the_folder_that_the_editor_has_open(recall, machine):
    assert recall() == {"beans"}
    assert recall(roots=()) == set()
    assert recall(cwd=machine.project) == {"noodles"}


def test_a_client_with_no_project_can_search_them_all(recall):
    assert recall("serve", "--all-projects", roots=()) == {"beans", "noodles"}


def test_a_client_that_stops_answering_stays_in_its_project(recall):
    assert recall(answers=1) == {"beans"}
    assert recall(answers=0) == set()
