"""Raw material for generated history: real code, and prose whose vocabulary keeps growing."""

import random
import re
import sysconfig
from pathlib import Path

NAME = re.compile(r"\b[a-z][a-z_]{5,24}\b")
SENTENCE = re.compile(r"\b[A-Z][a-z]+(?:,?[ \n]+[a-z]+){5,24}\.")
SYLLABLES = [a + b for a in "bcdfghjklmnprstvwz" for b in ("a", "e", "i", "o", "u", "an", "or")]
FRAMES = (
    "The {0} step fails when `{1}` is empty.",
    "Can you check why {0} calls {1} twice?",
    "I moved `{0}` next to `{1}` and the tests pass.",
    "We decided to keep {0} and drop {1}.",
    "That points at {0}, so I will read {1} next.",
    "Please rename {0} to {1} everywhere.",
    "It looks as if {0} took {2} ms longer than {1}.",
    "No, {0} has to run before {1}.",
    "After {2} retries `{0}` gives up and reports {1}.",
    "What happens to {0} if {1} is missing?",
)


def source_files() -> list[Path]:
    """The running Python's standard library and installed packages, in a fixed order."""
    roots = {Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib")}
    files = {file for root in roots for file in root.rglob("*.py")}
    return sorted(file for file in files if 3_000 < file.stat().st_size < 150_000)


def skewed(rng: random.Random, mean: float, spread: float = 1.0) -> int:
    """A log-normal size: mostly below `mean`, sometimes far above it."""
    return 1 + int(mean * rng.lognormvariate(-spread * spread / 2, spread))


class Material:
    """One project's code and the words that its people use."""

    def __init__(self, rng: random.Random, files: list[Path]) -> None:
        self.rng, self.files = rng, files
        self.names = ["request", "handler"]
        self.sentences = ["Nothing else needs to change."]
        self._studied: set[Path] = set()
        for _ in range(20):
            self.file()

    def file(self) -> tuple[str, str]:
        """A path and its code, with a few names changed as if someone had worked on it."""
        file = self.rng.choice(self.files)
        code = file.read_text("utf-8", "replace")
        if file not in self._studied:
            self._studied.add(file)
            self.names += dict.fromkeys(NAME.findall(code, 0, 6_000))
            self.sentences += (" ".join(s.split()) for s in SENTENCE.findall(code, 0, 20_000))
        start = self.rng.randrange(len(code))
        if names := NAME.findall(code, start, start + 2_000):
            for name in self.rng.choices(names, k=3):
                code = code.replace(name, f"{self.coinage()}_{name}")
        return f"src/{file.parent.name}/{file.name}", code

    def excerpt(self, code: str, size: int) -> tuple[int, list[str]]:
        """About `size` characters as whole lines, and the first one's number."""
        start = code.rfind("\n", 0, self.rng.randrange(max(1, len(code) - size))) + 1
        end = code.find("\n", start + size)
        return code.count("\n", 0, start) + 1, code[start : end if end > 0 else None].split("\n")

    def coinage(self) -> str:
        """A made-up word. Ranks follow a power law with no end, so new words never stop coming."""
        rank = len(SYLLABLES) + int(300 * (self.rng.paretovariate(0.5) - 1))
        word = ""
        while rank:
            rank, syllable = divmod(rank, len(SYLLABLES))
            word += SYLLABLES[syllable]
        return word

    def word(self) -> str:
        return self.coinage() if self.rng.random() < 0.25 else self.rng.choice(self.names)

    def sentence(self) -> str:
        if self.rng.random() < 0.4:
            return self.rng.choice(FRAMES).format(self.word(), self.word(), skewed(self.rng, 90))
        words = self.rng.choice(self.sentences).split(" ")
        words.insert(self.rng.randrange(1, len(words)), self.word())
        return " ".join(words)

    def prose(self, mean_size: int) -> str:
        size, text = skewed(self.rng, mean_size) - 30, self.sentence()
        while len(text) < size:
            text += ("\n\n" if self.rng.random() < 0.2 else " ") + self.sentence()
        return text

    def digits(self, count: int) -> str:
        return f"{self.rng.getrandbits(4 * count):0{count}x}"
