"""Tool calls with their output, and the copy that Claude Code keeps in `toolUseResult`."""

from typing import Any, NamedTuple

from material import Material, skewed


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]
    output: str
    copy: Any
    failed: bool = False


def any_call(material: Material, cwd: str) -> Call:
    [tool] = material.rng.choices((read, edit, write, grep, shell), (30, 20, 3, 12, 35))
    path, code = material.file()
    return tool(material, f"{cwd}/{path}", code)


def read(material: Material, path: str, code: str) -> Call:
    first, lines = material.excerpt(code, skewed(material.rng, 5_900, 0.8))
    file = {"filePath": path, "content": "\n".join(lines), "numLines": len(lines)}
    return Call("Read", {"file_path": path}, numbered(first, lines), {"type": "text", "file": file})


def edit(material: Material, path: str, code: str) -> Call:
    first, lines = material.excerpt(code, skewed(material.rng, 520))
    changed = [*lines, f"    {material.word()} = {material.word()}({material.word()})"]
    old, new = "\n".join(lines), "\n".join(changed)
    copy = {
        "filePath": path,
        "oldString": old,
        "newString": new,
        "originalFile": code,
        "structuredPatch": [{"oldStart": first, "lines": [f" {line}" for line in changed]}],
    }
    arguments = {"file_path": path, "old_string": old, "new_string": new}
    return Call("Edit", arguments, f"Updated {path}:\n{numbered(first, changed)}", copy)


def write(material: Material, path: str, code: str) -> Call:
    content = "\n".join(material.excerpt(code, skewed(material.rng, 6_000, 0.7))[1])
    copy = {"type": "create", "filePath": path, "content": content}
    return Call("Write", {"file_path": path, "content": content}, f"Created {path}", copy)


def grep(material: Material, path: str, code: str) -> Call:
    pattern = material.rng.choice(("def ", "return ", "raise ", "import ", "self.", "if "))
    hits = [f"{path}:{n}:{line}" for n, line in enumerate(code.split("\n"), 1) if pattern in line]
    output = "\n".join(hits[: skewed(material.rng, 24)]) or "No matches found"
    return Call("Grep", {"pattern": pattern, "path": path}, output, {"content": output})


def shell(material: Material, path: str, code: str) -> Call:
    rng, word = material.rng, material.word
    count, kind = skewed(rng, 22), rng.random()
    first, excerpt = material.excerpt(code, 70 * count)
    if kind < 0.1:
        command = f"python {path} --{word()}"
        trace = [f'  File "{path}", line {first}, in {word()}', *excerpt]
        output = "\n".join(["Exit code 1", *trace, f"ValueError: {material.sentence()}"])
        return Call("Bash", {"command": command}, output, f"Error: {output}", failed=True)
    if kind < 0.4:
        command = f"pytest -v tests/test_{word()}.py"
        lines = [f"{command[10:]}::test_{word()}_{word()} PASSED" for _ in range(count)]
        lines.append(f"{count} passed in {rng.uniform(0, 30):.2f}s")
    elif kind < 0.6:
        command = f"git log --oneline -{count} -- {path}"
        lines = [f"{material.digits(7)} {material.sentence()}" for _ in range(count)]
    else:
        command = f"git diff {material.digits(7)} -- {path}"
        lines = [f"@@ -{first} +{first} @@", *(rng.choice("  +-") + line for line in excerpt)]
    output = "\n".join(lines)
    arguments = {"command": command, "description": material.sentence()}
    return Call("Bash", arguments, output, {"stdout": output, "stderr": "", "interrupted": False})


def numbered(first: int, lines: list[str]) -> str:
    return "\n".join(f"{number:6}→{line}" for number, line in enumerate(lines, first))
