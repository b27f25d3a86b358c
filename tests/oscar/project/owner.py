"""What the shop's owner changes between two crawls."""

from django.db.models import F
from oscar.apps.catalogue.models import Category, Product
from oscar.apps.partner.models import StockRecord

from tests.oscar.project.goods import add_product

# A parent shows the price of its newest variant, the large one.
REPRICED = ["Tin mug", "Oak mallet", "Iron trowel", "Willow saucepan, small", "Oak bowl, large"]
SOLD_OUT = ["Copper teapot", "Willow mug, medium"]


def change():
    for title in REPRICED:
        assert StockRecord.objects.filter(product__title=title).update(price=F("price") + 5)
    for title in SOLD_OUT:
        assert StockRecord.objects.filter(product__title=title).update(num_in_stock=0)
    Product.objects.get(title="Brass lamp").delete()
    add_product(241, "Hazel dibber", Category.objects.get(name="Garden"))
