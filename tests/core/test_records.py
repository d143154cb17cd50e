"""The one reader of stored records."""

import json

import pytest
from attrs import frozen

from hippo_core.records import DamagedError, NewerFormatError, dump, read_record


@frozen
class Label:
    by: str
    tags: tuple[str, ...] = ()


@pytest.mark.parametrize("version", ["HIPPO_V1", 1])
def test_a_record_comes_back_however_an_editor_saved_it(version):
    label = Label("Zoë", ("a", "b"))
    data = dump(label, version)
    for saved in (data, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")):
        assert read_record(Label, saved, "label.json", version=version) == label


@pytest.mark.parametrize(
    "values",
    [
        [],
        {"by": "x"},
        {"version": 1},
        {"version": 1, "by": 3},
        {"version": 1, "by": "x", "tags": "ab"},
    ],
)
def test_a_damaged_record_is_named_with_its_remedy(values):
    with pytest.raises(DamagedError, match=r"label\.json is damaged \(.+\); make it again"):
        read_record(
            Label, json.dumps(values).encode(), "label.json", version=1, remedy="make it again"
        )


@pytest.mark.parametrize(("newer", "known"), [("HIPPO_V2", "HIPPO_V1"), (2, 1)])
def test_a_newer_record_is_refused_whatever_its_shape(newer, known):
    with pytest.raises(NewerFormatError, match="upgrade hippo"):
        read_record(Label, dump({"other": "keys"}, newer), "label.json", version=known)
