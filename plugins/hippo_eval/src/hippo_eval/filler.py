"""Routine work that decides nothing, to bury the turns that do."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

_PARTS = "adapter builder client config factory handler loader mapper parser router schema view"
_CHORES = "import|type hint|docstring|fixture|assertion|log message|default argument|helper"
_ASKS = (
    "Tidy the {chore} in {file} while you are there.",
    "Why does {name} need its own {chore}? Check how the {topic} code does it.",
    "The linter complains about {file}, line {number}.",
    "Split {name} up, it is hard to read next to the {topic} part.",
)
_REMARKS = (
    "I will read {file} to see how {name} treats the {topic} case before I touch the {chore}.",
    "The {chore} in {file} is unused since {name} moved. I removed it; behaviour is the same, "
    "and the {number} tests of that module still pass.",
    "{name} has two callers. One only passes the {topic} value along, so I kept its signature "
    "and changed the {chore} alone. Next I will look at what else {file} exposes.",
    "That failure came from my own edit to the {chore} near line {number} of {file}. I corrected "
    "it and will run the checks for {name} again.",
)
_COMMANDS = ("grep -rn {name} src", "sed -n '1,{number}p' {file}", "git diff {file}")
_OUTPUTS = (
    "{file}:{number}: result = {name}({topic}, options)",
    "{file}:{number}: warning: {chore} of {name} is never used",
    "test_{name}_{number} passed",
)


def filler(seed: str, turns: int, topics: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Roles and texts. They mention the `topics` in passing, so that no mere word marks a turn."""
    return islice(_work(Random(seed), topics or ["main"]), turns)


def _work(random: Random, topics: Sequence[str]) -> Iterator[tuple[str, str]]:
    def some(templates: Sequence[str], topic: str) -> str:
        first, second, third = random.sample(_PARTS.split(), 3)
        return random.choice(templates).format(
            name=f"{first}_{second}",
            file=f"src/{third}/{first}",
            chore=random.choice(_CHORES.split("|")),
            number=random.randint(2, 400),
            topic=topic,
        )

    while True:
        topic = random.choice(topics)
        if random.random() < 0.25:
            yield "person", some(_ASKS, topic)
        yield "agent", some(_REMARKS, topic)
        yield "run", some(_COMMANDS, topic)
        lines = [some(_OUTPUTS, topic) for _ in range(random.randint(2, 12))]
        yield "error" if random.random() < 0.1 else "output", "\n".join(lines)
