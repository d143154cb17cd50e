"""The words with which people agree. Every prompt's hook imports this: keep it light."""

ASSENT = frozenset(
    """
    yes y yep yeah yup ya ok okay k sure fine right correct exactly alright agreed agree approve
    approved confirm confirmed lgtm good great nice perfect cool awesome sounds looks makes sense
    works thanks thank thx please pls go going on ahead continue proceed carry keep retry try again
    do done implement apply ship option first second next changes it that this them those these both
    all everything one the a b c d and then now so with as to for me i we you lets let can could
    just ja genau weiter bitte oui si sí vale sigue sim да продолжай
    好 好的 是的 可以 继续 はい 続けて お願いします 네 계속
    """.split()  # noqa: SIM905
)
"""None names a subject."""
