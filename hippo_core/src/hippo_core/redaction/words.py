"""Ordinary words, which are no secret where a sentence or a sample may put them."""

_COMMON = """
absent access account active admin administrator again alice alike alone already also always
ansible anything anywhere apache applied argument array artifact ascii auth available away azure
backend backup bad banana base basic bcrypt before below better binary bitnami blank bob both
broken browser build cache case cassandra change changeit changeme check clear cleartext
clickhouse client cloud cluster code column command common complex computer config connect
constant container content cookie correct current custom customer dashboard data database debug
default demo deploy developer development different directory django docker domain done down dummy
early easy either elastic elasticsearch else elsewhere email empty enough entry environment error
everything everywhere example explicit fake false field file fine first fixture flag foo foobar
forgotten form format free fresh from frontend gateway github given global gone good grafana guest
hard hash header hello help here hidden home host implicit incomplete incorrect input insecure
instance instead internet invalid inventory java jenkins just kafka keep kept key keychain
keycloak keyring keystore keyword known kubernetes label laravel large later left length letmein
library line linux list literal local localhost login long longer lost made magento main manager
mariadb master matter maybe member message minio minioadmin mock model mongo mongodb more much
mysql name network never new next nextcloud nginx node none nothing nowhere null number object
obsolete okay old ollama once only opaque open openldap operator option oracle other output over
owner package page parameter pass passphrase password path payment placeholder plain plaintext
platform postgis postgres postgresql present private problem process product production profile
project prompt property provider proxy public python query rabbitmq random raspberry read readonly
ready real redis refresh registry release remote replace replica report repository request reset
resource response right role root runner safe salt same sample sandbox schema scrypt search secret
secure sent server service session set setting setup shop short shown simple small software some
something somewhere source stale standard state still storage store string strong studio superuser
support sure system table taken target template test tester text that them then there these they
thing this those today token true type ubuntu unique unknown unsafe unset until update used user
username vagrant valid value variable vault version weak website welcome well what whatever when
where which wordpress work worker workflow workspace written wrong yesterday your yours
cancel continue ignore nevermind please resume success thanks
"""
_KNOWN = frozenset(_COMMON.split())
_OF_SENTENCES = """
a about after all an and any are as at be been but by can cannot char character code could did
digit do does each error exit expected fail for from has have if in into is it its least letter
like line may max maximum min minimum must my near need no none not null of on only or our per see
should side since so status such than that the then this to too type unknown use via was we were
when which will with without would yet you your
"""
_SENTENCE_WORDS = frozenset(_OF_SENTENCES.split())
_ENDINGS = ("ed", "ing", "ly", "ion", "ment", "ness", "ity", "ance", "ence", "ive", "able", "ible")
_ADJECTIVES = ("ous", "al", "ent", "ant", "ary", "ory", "less", "ful", "ic", "case", "er")


def is_common(word: str) -> bool:
    """Whether it is on the list. A made-up word never is."""
    return word.lower() in _KNOWN or word.lower().removesuffix("s") in _KNOWN


def is_ordinary(word: str) -> bool:
    """Whether it is a common word, or is built like one. There is no dictionary behind this."""
    word = word.lower()
    if len(word) < 4 or is_common(word):
        return True
    endings = _ENDINGS + _ADJECTIVES
    return len(word) < 15 and (word.endswith(endings) or word.removesuffix("s").endswith(endings))


def makes_sentence(word: str) -> bool:
    """Whether it marks a row of words as a remark, a rule or an error message."""
    return not _SENTENCE_WORDS.isdisjoint((word.lower(), word.lower().removesuffix("s")))
