"""Fills the empty shop: 240 products, of which every tenth comes in three sizes."""

import itertools
from decimal import Decimal
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.partner.models import Partner
from PIL import Image

from tests.oscar.member import EMAIL, PASSWORD

CATEGORIES = {
    "Kitchen > Cookware": ["saucepan", "ladle", "colander", "crêpe pan", '12" skillet'],
    "Kitchen > Tableware": ["mug", "teapot", "salt & pepper set", "bowl", "jug"],
    "Garden": ["watering can", "trowel", "basket", "planter", "cart"],
    "Workshop": ["mallet", "tool box", "joiner's square", "oil can", "lamp"],
}
MATERIALS = "Tin Enamel Copper Oak Steel Brass Larch Pewter Slate Willow Iron Bamboo".split()  # noqa: SIM905
SIZES = ["small", "medium", "large"]


def upc(number):
    digits = f"0036{number:07}"
    return digits + str(-(3 * sum(map(int, digits[::2])) + sum(map(int, digits[1::2]))) % 10)


def add_stock(product, price, in_stock):
    partner, _ = Partner.objects.get_or_create(name="Warehouse")
    product.stockrecords.create(partner=partner, partner_sku=product.upc, price=price, num_in_stock=in_stock)


def add_product(number, title, category):
    has_sizes = number % 10 == 0
    product = Product.objects.create(
        structure=Product.PARENT if has_sizes else Product.STANDALONE,
        product_class=ProductClass.objects.get_or_create(name="Homeware")[0],
        title=title,
        upc=upc(number * 10),
        description=f"{title}, made to last. Delivery is free on orders over £50.00.",
    )
    product.categories.add(category)
    product.images.create(original=picture(number))
    price = Decimal(250 + number * 731 % 9000 + (120_000 if number % 37 == 0 else 0)) / 100
    if not has_sizes:
        add_stock(product, price, in_stock=number % 13)
        return product
    for step, size in enumerate(SIZES):
        child = product.children.create(
            structure=Product.CHILD, title=f"{title}, {size}", upc=upc(number * 10 + step + 1)
        )
        add_stock(child, price + 2 * step, in_stock=3 + step)
    return product


def picture(number):
    path = Path(settings.MEDIA_ROOT, f"{number}.png")
    path.parent.mkdir(exist_ok=True)
    Image.new("L", (8, 8), number % 256).save(path)
    return path.name


def fill():
    User.objects.create_user("member", EMAIL, PASSWORD)
    numbers = itertools.count(1)
    for breadcrumbs, things in CATEGORIES.items():
        category = create_from_breadcrumbs(breadcrumbs)
        products = [
            add_product(next(numbers), f"{material} {thing}", category)
            for thing in things
            for material in MATERIALS
        ]
        for product, recommended in zip(products[::3], products[1::3], strict=True):
            product.primary_recommendations.create(recommendation=recommended)
