import sqlite3
from contextlib import closing

import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_recall.recall import passage, recall

# A query, the form that a text has, and the text.
CASES = [
    ("Lieferung", "Lieferungen", "Wir haben die Lieferungen noch nicht gebucht."),
    ("Häuser", "Haus", "Das Haus ist nicht mehr frei."),
    ("cheval", "chevaux", "Les chevaux sont dans le pré."),
    ("enviar", "enviamos", "Ya enviamos los pedidos por correo."),
    ("atualizar", "atualizamos", "Não atualizamos o servidor ontem."),
    ("consegna", "consegne", "Le consegne non sono ancora partite."),
    ("taak", "taken", "Wij hebben de taken nog niet verdeeld."),
    ("beställning", "beställningarna", "Vi har inte fått beställningarna."),
    ("palvelu", "palveluissa", "Virhe palveluissa korjattu"),
    ("kapı", "kapılardan", "Bu kapılardan biri neden açık?"),  # noqa: RUF001
    ("zamówienie", "zamówieniami", "Co się stało z zamówieniami?"),
    ("ошибка", "ошибками", "Мы разобрались с ошибками."),  # noqa: RUF001
    ("παραγγελία", "παραγγελίες", "Ελέγξαμε τις παραγγελίες."),
    ("مكتبة", "المكتبة", "ذهبنا إلى المكتبة أمس"),
    ("किताब", "किताबों", "इन किताबों को वापस रखो"),
]


def marked(query, kind):
    found = recall(Hippo(), query, kinds=[kind])
    shown = [passage(hit, found) for hit in found.hits[:1]]
    return [each.text[start:end] for each in shown for start, end in each.marks]


@pytest.mark.parametrize("kind", ["turns", "notes"])
def test_one_word_finds_and_marks_its_other_form_in_mixed_history(shop, kind):
    for number, (*_, text) in enumerate([*CASES, ("", "", "The deploy is done.")]):
        shop.transcript(f"s{number}").human(text)
        shop.write(f"notes/{number}.md", text)
    ingest(Hippo())
    assert {query: marked(query, kind) for query, *_ in CASES} == {q: [f] for q, f, _ in CASES}


def test_a_sentence_keeps_its_language_beside_english_and_in_a_tools_output(machine):
    log = "The job failed because it could not reach the host, and we were out of time.\n" * 5
    machine.transcript("s1").human(f"{log}Warum sind die Mahnungen nicht da?")
    machine.transcript("s2").tool("Bash", {}, "Die Buchungen wurden nicht gespeichert")
    ingest(Hippo())
    assert marked("Mahnung", "turns") == ["Mahnungen"]
    assert marked("Buchung", "turns") == ["Buchungen"]


def test_english_is_not_stemmed_as_another_language(machine):
    machine.transcript("s1").human("Read the log of the server.").agent("It is in the corner.")
    ingest(Hippo())
    assert [marked(query, "turns") for query in ("servo", "logo", "corn")] == [[], [], []]


def test_memories_from_before_word_forms_gain_them(shop):
    shop.hippo("remember", "Wir verschicken die Mahnungen immer am Freitag")
    (file,) = shop.hippo_home.rglob("memories.db")
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("DELETE FROM postings WHERE term LIKE '%:%'")
        db.execute("DELETE FROM metadata WHERE key = 'terms'")
    assert marked("Mahnung", "memories") == ["Mahnungen"]
