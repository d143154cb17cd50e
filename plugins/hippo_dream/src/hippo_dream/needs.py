"""What a dream needs before it starts: its passes, models and reviewers."""

from collections.abc import Callable
from functools import partial

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import reviewer_names
from hippo_core.workspace import Workspace
from hippo_dream.core_pack import PACKS
from hippo_dream.passes import Pass, load_passes
from hippo_dream.settings import DreamSettings


def chosen_passes(
    app: Hippo, workspace: Workspace, only: str | None
) -> tuple[list[Pass], list[str]]:
    """The passes to run, and what is wrong with those that cannot."""
    try:
        passes, broken = load_passes(app, workspace)
    except HippoError as error:
        return [], [str(error)]
    names = sorted([*(pass_.name for pass_ in passes), *broken])
    if not names:
        return [], [f"{PACKS} holds no pass; run `hippo init` to restore the core pack"]
    if only and only not in names:
        raise HippoError(f"no pass is named {only!r}; choose from {', '.join(names)}")
    wanted = {only} if only else set(names) - set(DreamSettings.of(workspace).passes_off)
    problems = [why for name, why in broken.items() if name in wanted]
    return [pass_ for pass_ in passes if pass_.name in wanted], problems


def check_needs(app: Hippo, workspace: Workspace, *, offline: bool, with_models: bool) -> None:
    """Say all that is missing before anything is spent."""
    needs: list[Callable[[], object]] = [
        partial(app.reviewer, name)
        for name in reviewer_names(app, workspace, "copied" if offline else "model")
    ]
    if with_models:
        models = (app.model(), app.model(reviewing=True), app.model(reading=True))
        needs[:0] = [model.describe for model in models]
    # With reserved paths unknown, no session would point at a note, and all would count as done.
    needs.append(lambda: workspace.note_rules)
    missing = []
    for need in needs:
        try:
            need()
        except HippoError as error:
            missing.append(str(error))
    if missing:
        raise HippoError(". Also, ".join(dict.fromkeys(missing)))
