"""Zen Cart: only its style sheet strikes prices out, and a product's reviews have its buy button too."""

from beetools.shop.platforms.platform import Platform

PLATFORM = Platform(
    "Zen Cart",
    price_classes={
        "normalprice": "former",
        "productSpecialPriceSale": "former",  # a special price that a sale has lowered again
        "productSalePrice": "current",
    },
    other_pages=r" #(?:index|productreviews\w*|askaquestion|documentgeneralinfo|specials|productsall)Body ",
)
