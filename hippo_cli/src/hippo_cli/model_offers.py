"""The models that backends find on a machine where none is chosen and the default cannot work."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

import click

from hippo_cli.output import say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe
from hippo_core.providers import FoundModel

_CHOICES = ("model", "model_command", "reviewer_model", "reader_model", "reviewer_command_override")


class Offer(NamedTuple):
    backend: str
    found: FoundModel

    @property
    def settings(self) -> dict[str, str]:
        """In the order to set them: the choice comes last, once it can work."""
        own = {f"models.{self.backend}.{key}": value for key, value in self.found.settings.items()}
        return own | {"model": self.backend}

    def __str__(self) -> str:
        if self.found.obstacle:
            return f"{self.found.name}, but {self.found.obstacle}"
        commands = (shlex.join(["hippo", "config", "set", *pair]) for pair in self.settings.items())
        return f"{self.found.name}, which {self.found.terms}: `{' && '.join(commands)}`"


def is_model_chosen(app: Hippo) -> bool:
    return any(getattr(app.config, key) for key in _CHOICES)


def found_models(app: Hippo) -> Iterator[Offer]:
    for answer in app.providers.offers("models"):
        backend = answer.item
        # What a person began to set up is not overwritten.
        taken = app.config.providers["models"].get(backend.name, {})
        try:
            found = [model for model in backend.find() if not model.settings.keys() & taken.keys()]
        except Exception as error:
            app.warn(f"the backend {backend.name} could not look for models: {describe(error)}")
        else:
            yield from (Offer(backend.name, model) for model in found)


def offer_models(app: Hippo, *, asking: bool) -> None:
    """Without `asking` it only names them: each costs something or is sent the person's history."""
    if is_model_chosen(app) or _default_works(app) or not (offers := list(found_models(app))):
        return
    say("Dreams need a model, and none is set up. Found on this machine:")
    ready = [offer for offer in offers if asking and not offer.found.obstacle]
    for number, offer in enumerate(ready, 1):
        say(f"  {number}. {offer.found.name}, which {offer.found.terms}")
    for offer in offers:
        if offer not in ready:
            say(f"  {offer}")
    numbers = click.IntRange(0, len(ready))
    if ready and (chosen := click.prompt("Use which? 0 is none", default=0, type=numbers)):
        from hippo_cli.settings_editing import set_setting

        for key, value in ready[chosen - 1].settings.items():
            set_setting(app, key, [value])
        del app.config  # to be read again by the steps that follow
        say(f"Set model to {ready[chosen - 1].backend}. `hippo doctor --model` tries a call.")
    say()


def _default_works(app: Hippo) -> bool:
    try:
        # Another run's, since a run keeps the first backend that it made.
        app.fresh(app.warn).model().account()
    except HippoError:
        return False
    return True
