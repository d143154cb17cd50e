"""Tells a secret from the code, placeholder or ordinary word that stands where one could.

A judge gets what its rule matched before the value, the value, and the two bytes that follow.
"""

from hippo_core.redaction.languages import PASSWORDS
from hippo_core.redaction.names import PASSWORD_WORD
from hippo_core.redaction.shapes import (
    ABOUT_SECRETS,
    CODE_AFTER_EQUALS,
    FIGURE,
    FILE_OR_UNIT,
    LATIN,
    LETTER,
    PART_OF_SENTENCE,
    PLACEHOLDER,
    SYMBOL,
    UNSPACED_SCRIPT,
    fits,
    is_choppy,
    is_code,
    is_description,
    is_message,
    is_name,
    is_passphrase,
    is_reference,
    is_spaced_passphrase,
    share_of_capitals,
    stands_in_for_key,
    without_technical_terms,
)
from hippo_core.redaction.words import is_ordinary

# A commit, a path, or a setting, which the rules judge by its name.
_OTHER_OUTPUT = r"[0-9a-f]{7,12}|/[a-z]+/.*|[A-Z][A-Z\d_]+=[^=].*"


def always(lead: str, value: str, after: str) -> bool:
    return True


def literal(lead: str, value: str, after: str) -> bool:
    """For places that hold nothing but the secret or a stand-in for it."""
    return not fits(PLACEHOLDER, value)


def random_looking(lead: str, value: str, after: str) -> bool:
    """For places where most values are harmless, such as anything called `token`."""
    if len(value) < 8 or fits(r"-?[\d.]+|0x[[:xdigit:]]{1,16}|(?:AWS4-)?HMAC-SHA.*", value):
        return False
    has_digits = fits(r".*(?:\d[A-Za-z]|[A-Za-z]\d.*\d|\d{6}).*", value)
    has_mixed_case = len(value) >= 20 and 0.3 < share_of_capitals(value) < 0.7
    if not (has_digits or has_mixed_case):
        return False
    return not (fits(PLACEHOLDER, value) or is_code(value) or is_description(value))


def quoted(lead: str, value: str, after: str) -> bool:
    if fits(rf"(?is).*(?:pass|pw|psk|{PASSWORD_WORD}).*", lead):
        return quoted_password(lead, value, after)
    if stands_in_for_key(lead, value):
        return False
    is_field_name = fits(rf"(?i)[a-z_.-]*(?:token|key|key_?id)|secret|{UNSPACED_SCRIPT}", value)
    return len(value) >= 6 and " " not in value and not (is_field_name or fits(PLACEHOLDER, value))


def quoted_password(lead: str, value: str, after: str) -> bool:
    is_label = fits(rf"(?i:{PASSWORDS}):?|{UNSPACED_SCRIPT}", value) or (
        " " in value and (fits(ABOUT_SECRETS, value) or is_message(value))
    )
    return len(value) >= 3 and not (is_label or fits(PLACEHOLDER, value))


def fallback(lead: str, value: str, after: str) -> bool:
    """After `??` or `or`. Backticks there are a sentence's, about two names."""
    return not lead.endswith("`") and quoted(lead, value, after)


def paired(lead: str, value: str, after: str) -> bool:
    """The `value` that goes with a `name`."""
    is_quoted = lead.endswith(("'", '"', "`"))
    return quoted(lead, value, after) and (is_quoted or not fits(r"\D*[.(\[{]\D*", value))


def argument(lead: str, value: str, after: str) -> bool:
    """Where a program takes a password. Prose about the program puts a word there."""
    if len(value) < 3 or value.startswith(("-", "<", "[", "/", "|", ">")):
        return False
    is_apart = lead.endswith(" ") and fits("[A-Za-z]+[.:]?", value)
    return not (fits(PLACEHOLDER, value) or (is_apart and is_ordinary(value.rstrip(".:"))))


def after_flag(lead: str, value: str, after: str) -> bool:
    """A word counts only where no sentence about the flag goes on."""
    if lead.split()[-1:] == ["--pass"]:
        return likely(lead, value, after)  # Also a pass of a compiler, or of a dream.
    is_last = after in ("", " -") or not after.startswith(" ")
    return stated(lead, value, after) or (is_last and unusual(lead, value, after))


def cell(lead: str, value: str, after: str) -> bool:
    """Under a heading, which may also head remarks about passwords, or a list in code."""
    if not fits(rf"(?s).*{PASSWORD_WORD}.*", lead):
        return (generated if "token" in lead.lower() else likely)(lead, value, after)
    is_word = value.islower() and unusual(lead, value, after)
    return is_word or chosen(lead, value, after) or fits(r"\d{6,12}", value)


def chosen(lead: str, value: str, after: str) -> bool:
    """Like `likely`, but also uncommon words that are strung together."""
    return likely(lead, value, after) or is_passphrase(value)


def phrase(lead: str, value: str, after: str) -> bool:
    """Several words without quotes, which far more often say something about the password."""
    is_foreign = "\0" in lead  # Which words make a sentence is known only for English.
    return is_spaced_passphrase(value) and (not is_foreign or value.rstrip("!")[-1].isdigit())


def answer(lead: str, value: str, after: str) -> bool:
    """All that was answered when a secret was asked for. It may also be a refusal or a status."""
    if " " in value:
        return is_spaced_passphrase(value)
    return unusual(lead, value, after) or listed(lead, value, after) or fits(r"\d{6,12}", value)


def listed(lead: str, value: str, after: str) -> bool:
    """A line of such an answer, where other commands may have printed theirs."""
    return not fits(rf".* .*|{_OTHER_OUTPUT}", value) and chosen(lead, value, after)


def among_words(lead: str, value: str, after: str) -> bool:
    """A word of such a line."""
    is_plain = fits(r"[A-Za-z]{4,}\d{2,}[A-Za-z]*", value) and likely(lead, value, after)
    return is_plain or (not fits(_OTHER_OUTPUT, value) and generated(lead, value, after))


def passed(lead: str, value: str, after: str) -> bool:
    """To a function that takes a password. A project's own of that name may take a word."""
    has_both = fits(r".*(?:[A-Za-z].*\d|\d.*[A-Za-z]).*", value) and not is_description(value)
    return answer(lead, value, after) or (has_both and quoted_password(lead, value, after))


def unusual(lead: str, value: str, after: str) -> bool:
    """Like `likely`, but a word counts too unless it is an ordinary one."""
    if not fits("[A-Za-z][a-z]{5,}", value):
        return chosen(lead, value, after)
    return not (is_ordinary(value) or fits(PLACEHOLDER, value) or fits(ABOUT_SECRETS, value))


def likely(lead: str, value: str, after: str) -> bool:
    """Where much else may stand: letters with digits or symbols, as in no name or figure."""
    if not 6 <= len(value) <= 200 or not fits(rf"{LATIN}*(?:\d|{SYMBOL}){LATIN}*", value):
        return False
    if fits(PLACEHOLDER, value) or fits(FIGURE, value) or is_name(value) or is_reference(value):
        return False
    if is_description(value):
        return False
    rest = without_technical_terms(value)
    return fits(r".*(?:[A-Za-z].*\d|\d.*[A-Za-z]|[A-Za-z][!@#$%^&][A-Za-z]).*", rest)


def generated(lead: str, value: str, after: str) -> bool:
    """Some way from its name, only what could hardly be anything but a password."""
    if len(value) < 8 or fits(r"[0-9a-f-]+|[a-z]+_\w+|[a-z]+-[0-9A-Z]{16,}|.*\*\*.*", value):
        return False
    is_decorated = fits(rf".*\d.*{SYMBOL}.*|.*\w{SYMBOL}.*\d.*|[A-Za-z][a-z]{{4,}}\d{{2,4}}", value)
    return (is_decorated or is_choppy(value)) and likely(lead, value, after)


def generated_key(lead: str, value: str, after: str) -> bool:
    is_mixed = len(value) >= 12 and not (value.islower() or value.isupper())
    return is_mixed and is_choppy(value) and generated(lead, value, after)


def unquoted(lead: str, value: str, after: str) -> bool:
    """Without quotes a value may be a setting's text or a variable's name."""
    if len(value) < 4 or fits(f"{PLACEHOLDER}|{UNSPACED_SCRIPT}|#[[:xdigit:]]{{3,8}}", value):
        return False
    if is_code(value) or fits(r"\w+\}.*", value) or stands_in_for_key(lead, value):
        return False
    if not lead.endswith("=") and is_description(value):
        return False
    is_argument = after[:1] in (",", ")")
    if not fits(rf"{LETTER}+|[A-Za-z]+(?:-[A-Za-z]+)+", value):
        return not (is_argument and fits(r"(?:pass(?:word|wd)?|secret|token|key)\d", value))
    # A plain word counts only where neither code nor a sentence would put it.
    if fits(ABOUT_SECRETS, value) and "-" not in value:
        return False
    if lead.endswith("="):
        return not is_argument
    ends_line = after[:1] in ("", "\n", "\r", "\t", '"', "\\")
    return ends_line and len(value) >= 6 and value.islower() and not lead.startswith(".")


def variable(lead: str, value: str, after: str) -> bool:
    """`NAME=value`, as a shell or an env file has it."""
    is_program = fits(CODE_AFTER_EQUALS, value) or (after.startswith(",") and is_code(value))
    is_stand_in = fits(PLACEHOLDER, value) or stands_in_for_key(lead, value)
    return len(value) >= 3 and not (is_program or is_stand_in)


def stated(lead: str, value: str, after: str) -> bool:
    """In a sentence or after a flag, where a word, a count or another flag may follow instead."""
    if is_passphrase(value):
        return True
    is_other = fits(PART_OF_SENTENCE, value) or is_description(value)
    return len(value) >= 5 and not (is_other or fits(PLACEHOLDER, value) or is_code(value))


def credential(lead: str, value: str, after: str) -> bool:
    """What follows `Authorization: Bearer`."""
    return not (fits(PLACEHOLDER, value) or fits(r"[A-Z]+|[a-z_]+\.?|base64", value))


def cookies(lead: str, value: str, after: str) -> bool:
    return not all(fits(PLACEHOLDER, pair.partition("=")[2]) for pair in value.split(";"))


def address(lead: str, value: str, after: str) -> bool:
    user, _, host = value.partition("@")
    is_remote = user == "git" or after in (":/", ":~")
    is_matrix_product = after.startswith("(") or host.startswith(("self.", "np.", "torch."))
    return not (is_remote or is_matrix_product or fits(FILE_OR_UNIT, host.rpartition(".")[2]))


def encoded(lead: str, value: str, after: str) -> bool:
    """Base64 is rich in capitals; paths, long names and hexadecimal digests are not."""
    return share_of_capitals(value[:2000]) > 0.25 and not value.isupper()
