import pytest

from hippo_core.word_diff import marked_lines


def shown(lines):
    return "\n".join("".join(f"[{t}]" if changed else t for t, changed in line) for line in lines)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Run `make [release]` first.", "Run `make [tag]` first."),
        ("See src/[old.py] for it", "See src/[new.py] for it"),
        ("It keeps [rows in Firestore] for a year", "It keeps [files on disk] for a year"),
        ("one two three\nfour [five] six", "one two\nthree four [5] six"),
        ("Keep the [old] line here.\nThis goes whole", "Keep the [new] line here."),
        ("重试[三]次后失败", "重试[五]次后失败"),
        ("Nothing alike, sadly.", "Quite another sentence."),
        ("", "Only added."),
    ],
)
def test_only_the_words_that_differ_are_marked(old, new):
    bare = (text.replace("[", "").replace("]", "") for text in (old, new))
    assert tuple(map(shown, marked_lines(*bare))) == (old, new)
