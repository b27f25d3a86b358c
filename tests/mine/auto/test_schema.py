"""The automatic miner on schema.org offers, groups of variants and references."""

import pytest

from tests.mine.auto.pages import BUY, IN, OUT, URL, ld, offer, page, read, script

SCHEMA = "https://schema.org/"


def spec(price, kind="", **more):
    typed = {"priceType": SCHEMA + kind} if kind else {}
    return {"@type": "UnitPriceSpecification", "price": price, "priceCurrency": "EUR", **typed, **more}


def specified(*specifications):
    return {"@type": "Offer", "priceSpecification": list(specifications)}


@pytest.mark.parametrize(
    ("other", "regular_price"),
    [
        *((spec(15, kind), 15) for kind in ("StrikethroughPrice", "ListPrice", "MSRP", "RegularPrice")),
        (spec(15, priceType={"@id": "schema:ListPrice"}), 15),
        (spec(10, "StrikethroughPrice"), None),
        (spec(7, "InvoicePrice"), None),
        (spec(7, "SalePrice", validThrough="2001-01-31T23:59:59Z"), None),
        (spec(7, "SalePrice", validFrom="2999-01-01"), None),
        (spec(8, validForMemberTier=[{"@id": "#gold"}]), None),
        (spec(8, eligibleCustomerType="http://purl.org/goodrelations/v1#Reseller"), None),
        (spec(8, eligibleQuantity={"minValue": 10}), None),
        (spec(2, referenceQuantity={"value": 100, "unitCode": "GRM"}), None),
        (spec(1, priceComponentType=SCHEMA + "Installment"), None),
        (spec(1, billingDuration=12), None),
        (spec(8.4, valueAddedTaxIncluded=False), None),
        (spec(4.9) | {"@type": "DeliveryChargeSpecification"}, None),
        (spec(1.5) | {"@type": "PaymentChargeSpecification"}, None),
        ({"membershipPointsEarned": 20, "validForMemberTier": "#gold"}, None),
    ],
)
def test_the_active_price_is_told_from_every_other_specification(other, regular_price):
    for offers in (
        specified(other, spec(10)),
        specified(spec(10), other),
        offer(10, priceSpecification=other),
    ):
        assert read(page("", ld(offers)), "price", "regular_price", "currency") == (10, regular_price, "EUR")


@pytest.mark.parametrize(
    ("offers", "expected"),
    [
        (offer(15, priceSpecification=spec(10, "SalePrice")), (10, 15)),
        (specified(spec(15, "RegularPrice"), spec(10, "SalePrice")), (10, 15)),
        (specified(spec(10, "ListPrice")), (10, None)),
        (specified(spec(10, referenceQuantity={"value": 200, "valueReference": {"value": 100}})), (10, None)),
        (
            specified(
                {"@type": "CompoundPriceSpecification", "price": 10, "priceComponent": [spec(3), spec(7)]}
            ),
            (10, None),
        ),
        ([offer(6, itemCondition=SCHEMA + "UsedCondition"), offer(10)], (10, None)),
        ([offer(6, itemCondition={"@id": SCHEMA + "RefurbishedCondition"}), offer(10, OUT)], (10, None)),
        ([offer(6, itemOffered={"itemCondition": "DamagedCondition"}), offer(10)], (10, None)),
        (offer(10, itemCondition="UsedCondition"), (10, None)),
        ([offer(8, validForMemberTier="#gold"), offer(10)], (10, None)),
        ([offer(None, priceSpecification=spec(8, validForMemberTier="#gold")), offer(10)], (10, None)),
        ([offer(2, businessFunction="http://purl.org/goodrelations/v1#LeaseOut"), offer(10)], (10, None)),
        ([offer(10), offer(8, priceCurrency="GBP")], (10, None)),
        (
            {"@type": "AggregateOffer", "lowPrice": 6, "offers": [offer(6, itemCondition="Used"), offer(10)]},
            (10, None),
        ),
    ],
)
def test_the_price_is_that_of_a_new_item_for_anybody(offers, expected):
    assert read(page("", ld(offers)), "price", "regular_price") == expected


def test_a_used_offer_in_microdata_gives_neither_price_nor_stock():
    offers = "".join(
        f"<div itemprop=offers itemscope itemtype={SCHEMA}Offer><meta itemprop=price content={price}>"
        f"<link itemprop=itemCondition href={SCHEMA}{state}Condition>"
        f"<link itemprop=availability href={SCHEMA}{stock}></div>"
        for price, state, stock in ((6, "Used", IN), (10, "New", OUT))
    )
    html = f"<div itemscope itemtype={SCHEMA}Product><h1 itemprop=name>Tin mug</h1>{offers}</div>"
    assert read(html, "price", "availability") == (10, OUT)


def test_references_are_followed_at_any_depth():
    graph = [
        {"@type": "ItemPage", "mainEntity": {"@id": "#mug"}},
        {"@type": "Product", "@id": "#mug", "name": "Tin mug", "brand": {"@id": "#ore"}, "offers": "#all"},
        {"@id": "#mug", "sku": "M-1", "isRelatedTo": {"@id": "#mug"}},
        {"@type": "AggregateOffer", "@id": "#all", "offers": [{"@id": f"{URL}#one"}]},
        {
            "@id": "#one",
            "priceSpecification": [{"@id": "#now"}, {"@type": "UnitPriceSpecification", "@id": "#was"}],
        }
        | {"availability": {"@id": SCHEMA + OUT}, "itemOffered": {"@id": "#mug"}},
        {"@id": "#now", **spec(10)},
        {"@id": "#was", **spec(15, "StrikethroughPrice")},
    ]
    head = script({"@graph": graph}) + script({"@type": "Brand", "@id": "#ore", "name": "Ore"})
    names = ("price", "regular_price", "availability", "brand", "sku", "variants")
    assert read(page("", head), *names) == (10, 15, OUT, "Ore", "M-1", None)


GROUP = {"@type": "ProductGroup", "@id": "#g", "name": "Tin mug", "productGroupID": "M", "brand": "Ore"}


def sizes(**more):
    return [
        {"@type": "Product", "@id": f"#{size}", "name": f"Tin mug {size}", "sku": f"M-{size}", "size": size}
        | {"offers": offer(price, url=f"{URL}?size={size}"), **more}
        for size, price in (("L", 12), ("S", 10))
    ]


@pytest.mark.parametrize(
    "things",
    [
        [GROUP | {"hasVariant": sizes()}],
        [GROUP | {"hasVariant": [{"url": f"{URL}-red"}, f"{URL}-blue", *sizes()]}],
        [GROUP | {"hasVariant": sizes(name="Tin mug")}],
        [*sizes(), GROUP | {"hasVariant": [{"@id": "#L"}, {"@id": "#S"}]}],
        [GROUP, *sizes(isVariantOf={"@id": "#g"})],
        [*sizes(isVariantOf="#g"), GROUP],
        [GROUP, *sizes(inProductGroupWithID="M")],
        sizes(isVariantOf={key: value for key, value in GROUP.items() if key != "@id"}),
    ],
)
def test_variants_are_found_however_they_are_tied_to_their_group(things):
    name, brand, price, variants = read(page("", script(things)), "name", "brand", "price", "variants")
    assert (name, brand, price) == ("Tin mug", "Ore", 10)
    assert [(v["name"][-1], v["sku"], v["price"]) for v in variants] == [("L", "M-L", 12), ("S", "M-S", 10)]


def test_variants_that_are_given_only_by_url_leave_the_price_to_the_page():
    head = script(GROUP | {"hasVariant": [{"url": f"{URL}-red"}, {"url": f"{URL}-blue"}]})
    assert read(page(f"<p class=price>€12.90</p>{BUY}", head), "price", "variants") == (12.9, None)


def test_the_order_of_the_offers_does_not_move_the_price():
    offers = [offer(price, stock, name=f"No. {price}") for price, stock in ((12, IN), (10, IN), (8, OUT))]
    assert read(page("", ld(offers)), "price") == read(page("", ld(offers[::-1])), "price") == 10


def test_a_url_that_selects_a_variant_gives_that_variant():
    html = page("", script(GROUP | {"hasVariant": sizes()}))
    assert read(html, "price", "sku", url=f"{URL}?size=L&utm_source=x") == (12, "M-L")


def test_the_currency_is_that_of_the_offer_that_the_page_shows():
    head = ld([offer(10), offer(8, priceCurrency="GBP")])
    assert read(page("<p class=price>£8.00</p>", head), "price", "currency") == (8, "GBP")
