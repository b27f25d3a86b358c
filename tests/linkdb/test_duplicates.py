import random

from beetools.db.opening import open_database
from beetools.linkdb.query import duplicates
from beetools.linkdb.query.duplicates import groups_of, near_duplicates
from beetools.parse.page import Page
from beetools.seek.fingerprint import fingerprint


def words(seed, count):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(10**6)}" for _ in range(count))


def fingerprint_of(text):
    return fingerprint(Page("http://a.example/", f"<p>{text}"), is_html=True)


def grouped(texts):
    return groups_of((name, fingerprint_of(text)) for name, text in texts.items())


def test_copies_with_small_edits_are_grouped_and_pages_of_one_template_are_not():
    menu = words("menu", 1500)
    texts = {f"shop/{n}": f"{menu} {words(n, 40)}" for n in range(200)}
    texts |= {f"mirror/{n}": f"Mirrored on Monday. {texts[f'shop/{n}']} Copy {n}" for n in range(0, 200, 10)}
    texts["copy"] = texts["shop/0"]
    expected = [[f"mirror/{n}", f"shop/{n}"] for n in range(10, 200, 10)]
    assert grouped(texts) == sorted([["copy", "mirror/0", "shop/0"], *expected])


def test_short_pages_must_be_the_same_and_empty_ones_are_no_duplicates():
    texts = {"a": "Tin mug for 9.90", "b": "Tin mug for 7.50", "c": "Tin mug for 9.90", "d": "", "e": ""}
    assert grouped(texts) == [["a", "c"]]


def test_a_fingerprint_of_another_form_is_passed_over():
    assert groups_of([("a", "mine"), ("b", "mine"), ("c", "x y z")]) == []


def test_the_comparisons_grow_with_the_pages_and_not_with_their_pairs(monkeypatch):
    compared = []
    monkeypatch.setattr(duplicates.Fingerprint, "is_near", lambda *pair: compared.append(pair) or True)
    assert len(groups_of((str(n), f"{n} 900 {n:x}") for n in range(1000))) == 1
    assert len(compared) < 100 * 1000


def test_the_groups_come_from_the_database_and_a_redirect_is_no_copy(sh, db_name):
    essay, other = fingerprint_of(words(1, 600)), fingerprint_of(words(2, 600))
    pages = [
        {"url": "http://a.example/", "fingerprint": essay},
        {"url": "http://b.example/", "fingerprint": fingerprint_of(f"{words(1, 600)} The end.")},
        {"url": "http://a.example/other", "fingerprint": other},
        {"url": "http://a.example/old", "final_url": "http://a.example/other", "fingerprint": other},
    ]
    sh('bee-linkdb record "$DB"', [page | {"status": 200, "body": "<p>", "links": []} for page in pages])
    with open_database(db_name) as db, db.snapshot():
        assert list(near_duplicates(db)) == [["http://a.example/", "http://b.example/"]]
