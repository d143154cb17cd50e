"""Gives the vault a public key. `static/keygen.js` makes the pair, and keeps the private half."""

from hippo_core.errors import HippoError
from hippo_facts.initialising import keygen, set_recipient
from hippo_facts.keys import identity_file, own_recipients, parse_recipient
from hippo_facts.vault import open_vault
from hippo_web.handling import Loss, Values, Visit, action, view

_DONE = "Secrets are sealed for this key from now on."


@view("/setup", "setup.html", scope="curate")
def setup(visit: Visit) -> Values:
    local = visit.caller.name is None
    return {
        "recipient": _recipient(visit),
        "local": local,
        "own": own_recipients() if local else [],
        "identity_file": identity_file() if local else None,
    }


@action("/setup/key", scope="curate", back="/setup")
def use_new_key(visit: Visit) -> str:
    if not visit.text("saved"):
        raise HippoError("nothing was changed; download the key file and tick that you saved it")
    public_key = str(parse_recipient(visit.text("recipient")))
    _confirm_replacement(visit, public_key)
    set_recipient(visit.app, visit.app.require_workspace(), public_key)
    return _DONE


@action("/setup/reuse", scope="curate", back="/setup")
def reuse_own_key(visit: Visit) -> str:
    if visit.caller.name:
        raise HippoError("the server's own key is not offered here; make one in your browser")
    _confirm_replacement(visit, next(iter(own_recipients()), ""))
    keygen(visit.app, visit.app.require_workspace(), reuse=True)
    return _DONE


def _recipient(visit: Visit) -> str | None:
    vault = open_vault(visit.app.require_workspace())
    return vault.config.recipient if vault else None


def _confirm_replacement(visit: Visit, public_key: str) -> None:
    current = _recipient(visit)
    if current in (None, public_key):
        return
    if visit.caller.name:
        raise HippoError("this vault has a key; its owner can replace it in `hippo dashboard`")
    loss = Loss(f"The current key, {current}", "What is sealed for it still needs its key file.")
    visit.confirm("Replace the vault's key?", [loss], button="Replace the key")
