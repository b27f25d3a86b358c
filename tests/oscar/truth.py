"""What a crawl should find, from the shop's own database."""

import contextlib
import sqlite3

# A parent has no stock record. It shows the price of its newest variant, and is in stock if any is.
_PRODUCTS = """
    SELECT p.upc, p.title, '/catalogue/' || p.slug || '_' || p.id || '/', own.num_in_stock,
        coalesce(own.price, (SELECT price FROM offers WHERE parent_id = p.id ORDER BY id DESC)),
        coalesce(own.num_in_stock, (SELECT sum(num_in_stock) FROM offers WHERE parent_id = p.id))
    FROM catalogue_product p LEFT JOIN offers own USING (id)"""
_OFFERS = """
    WITH offers AS (SELECT p.id, parent_id, price, num_in_stock
        FROM catalogue_product p JOIN partner_stockrecord s ON product_id = p.id)"""


def products_in(database, url, discount=0):
    """By UPC."""
    with contextlib.closing(sqlite3.connect(database)) as connection:
        rows = connection.execute(_OFFERS + _PRODUCTS).fetchall()
    return {
        upc: {
            "url": url + path,
            "name": title,
            "price": round(price - discount, 2),
            "currency": "GBP",
            "availability": "InStock" if stock else "OutOfStock",
            "stock": own_stock or None,  # the page gives no count for a parent, or when it is sold out
        }
        for upc, title, path, own_stock, price, stock in rows
    }


def only(fields, products):
    return {upc: {name: product[name] for name in fields} for upc, product in products.items()}


def changes_between(before, after):
    """By UPC: "new", "gone", or each changed field's old and new value."""
    changed = {
        upc: {name: [old, after[upc][name]] for name, old in product.items() if old != after[upc][name]}
        for upc, product in before.items()
        if after.get(upc, product) != product
    }
    new, gone = after.keys() - before.keys(), before.keys() - after.keys()
    return changed | dict.fromkeys(new, "new") | dict.fromkeys(gone, "gone")
