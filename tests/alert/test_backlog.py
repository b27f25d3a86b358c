"""The net change of one product, with no database."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetools.alert.backlog import Backlog, Criteria, add_change, take_due
from beetools.alert.targets import target_of

GONE = None


class Watch:
    """Turns a product's versions into changes, an hour apart."""

    def __init__(self, first, **criteria):
        self.criteria, self.backlog, self.now = Criteria(**criteria), Backlog(), 0
        self.product, self.last_known, self.target = first, dict(first or {}), None

    def see(self, *versions):
        for version in versions:
            old, self.now = self.product, self.now + 3600
            kind = "gone" if version is GONE else "new" if old is GONE else "changed"
            product = {"name": "Mug", **(version or old)}
            differing = (
                [name for name in version if old.get(name) != version[name]] if kind == "changed" else []
            )
            fields = {name: [old.get(name), version[name]] for name in differing}
            change = {"change": kind, "at": self.now, "product": product, "fields": fields}
            self.target = target_of(product)
            add_change(self.backlog, change | {"last_known": dict(self.last_known)}, self.target is not None)
            self.product = version
            self.last_known |= {name: value for name, value in (version or {}).items() if value is not None}
        return self.due()

    def due(self):
        alerts = take_due(self.backlog, "shop.example", "K", self.target, self.criteria, self.now)
        return [(one.alert, one.old, one.new, *filter(None, [one.variant])) for one in alerts]


def at(price, currency="EUR", **more):
    return {"price": price, "currency": currency, **more}


def sizes(**prices):
    """A negative price stands for a size that is sold out."""
    variants = [
        {"name": name, "sku": f"K-{name}", "price": abs(price), "availability": stock(price > 0)}
        for name, price in prices.items()
    ]
    lowest = min(map(abs, prices.values()))
    return at(lowest, availability=stock(max(prices.values()) > 0), variants=variants)


def stock(is_there):
    return "InStock" if is_there else "OutOfStock"


@pytest.mark.parametrize(
    ("versions", "told"),
    [
        ([at(10), at(8), at(9)], [("price_drop", 10, 9)]),
        ([at(10), at(8), at(10)], []),
        ([at(10), at(None), at(12)], [("price_rise", 10, 12)]),
        ([at(10), at(8), at(None), at(8)], [("price_drop", 10, 8)]),
        ([at(None), at(10)], []),
        ([at(0), at(10)], [("price_rise", 0, 10)]),
        ([at(10), at(9, "CHF")], []),
        ([at(10), at(11, "CHF"), at(9, "CHF")], [("price_drop", 11, 9)]),
        ([at(10), at(11, "CHF"), at(8)], [("price_drop", 10, 8)]),
        ([at(10), at(None, None), at(9, "CHF")], []),
        ([at(10, None), at(9)], [("price_drop", 10, 9)]),
        ([at(10), GONE, at(10)], []),
        ([at(10), GONE, at(7)], [("price_drop", 10, 7)]),
        ([at(10), at(7), GONE], [("gone", 7, None)]),
        ([GONE, at(10), at(7)], [("new", None, 7)]),
        ([GONE, at(10), GONE], []),
        ([at(10, stock=3), at(10, stock=1)], []),
        ([at(10, stock=3), at(10, stock=0)], [("sold_out", "InStock", "OutOfStock")]),
        ([sizes(S=9, L=-12), sizes(L=12, S=9)], [("back_in_stock", "OutOfStock", "InStock", "L")]),
        ([sizes(S=-9, L=-12), sizes(S=-9, L=12)], [("back_in_stock", "OutOfStock", "InStock", "L")]),
        ([sizes(S=9, L=12), sizes(S=8, L=12)], [("price_drop", 9, 8, "S")]),
        ([sizes(S=9, L=12), sizes(S=9, XL=14)], [("gone", 12, None, "L"), ("new", None, 14, "XL")]),
        ([sizes(One=9), sizes(One=8)], [("price_drop", 9, 8)]),
        ([at(9, availability="InStock"), sizes(S=9, L=12)], []),
    ],
)
def test_the_net_change_between_two_runs_is_told(versions, told):
    watch = Watch(versions[0])
    assert sorted(watch.see(*versions[1:])) == told
    assert watch.due() == []


def test_a_price_is_compared_across_runs_in_which_it_was_unknown():
    watch = Watch(at(10))
    assert [watch.see(at(price)) for price in (None, 8)] == [[], [("price_drop", 10, 8)]]


def test_small_steps_add_up_from_the_price_that_was_last_told():
    watch = Watch(at(1.0), least_share=0.1)
    told = [watch.see(at(price)) for price in (0.96, 0.93, 0.9, 0.85, 0.99)]
    assert told == [[], [], [("price_drop", 1.0, 0.9)], [], [("price_rise", 0.9, 0.99)]]


def test_a_better_reading_of_the_page_is_not_added_to_a_small_step():
    watch = Watch(at(100), least_share=0.1)
    watch.see(at(98))
    watch.product = at(50)
    assert watch.see(at(49)) == []


def test_a_held_change_is_told_once_it_has_lasted_and_never_if_it_is_undone():
    watch = Watch(at(100), hold=7200)
    assert watch.see(at(1)) == watch.see(at(100)) == watch.see(at(80)) == watch.see(at(79.5)) == []
    watch.now += 3600
    assert watch.due() == [("price_drop", 100, 79.5)]


def test_a_large_further_step_waits_anew():
    watch = Watch(at(100), hold=3600)
    assert watch.see(at(99), at(1)) == []


def test_a_kind_that_is_not_wanted_still_moves_the_price_to_compare_with():
    watch = Watch(at(10), kinds=["price_drop"])
    assert [watch.see(at(price)) for price in (20, 15)] == [[], [("price_drop", 20, 15)]]


def test_a_target_is_told_each_time_that_it_is_crossed_however_small_the_step():
    watch = Watch(at(36), kinds=["below_target"], least_share=0.5)
    told = [watch.see(at(price, target="35,50")) for price in (35.6, 35.5, 30, None, 31, 40, 20)]
    assert told == [[], [("below_target", 35.6, 35.5)], [], [], [], [], [("below_target", 40, 20)]]


def test_a_product_that_returns_below_its_target_is_told_as_that_too():
    assert Watch(GONE).see(at(5, target=6)) == [("new", None, 5), ("below_target", None, 5)]


@pytest.mark.parametrize(
    ("cells", "target"),
    [
        ({"target": "1.299,00 €"}, 1299),
        ({"target": "1.299", "price": 1400}, 1299),
        ({"target": "35.991", "price": 39.99}, 35.991),
        ({" Target ": 35}, 35),
        ({"target": "men", "my_target": "9.90"}, 9.9),
        ({"target": "$ 20", "currency": "CAD"}, 20),
        ({"target": "CHF 20"}, None),
        ({"target": "soon"}, None),
        ({"target": " "}, None),
    ],
)
def test_a_target_is_read_as_people_type_it(cells, target):
    assert target_of(at(1) | cells) == target


@given(
    st.lists(st.lists(st.sampled_from([None, 80, 90, 96, 100, 104, 120]), max_size=3)),
    st.sampled_from([0, 0.1]),
)
def test_the_prices_told_form_a_chain_that_ends_near_the_latest_price(nights, least_share):
    watch = Watch(at(100), least_share=least_share)
    told = [alert[1:] for prices in [*nights, [90]] for alert in watch.see(*map(at, prices))]
    chain = [100, *(new for _, new in told)]
    assert told == list(pairwise(chain))
    assert all(abs(new / old - 1) >= least_share - 1e-9 for old, new in told)
    assert chain[-1] == 90 or abs(90 / chain[-1] - 1) < least_share


def test_a_target_may_have_an_exponent_and_a_spreadsheet_s_error_is_none():
    assert [target_of({"target": cell}) for cell in ("1.2355E+03", "#DIV/0!")] == [1235.5, None]
