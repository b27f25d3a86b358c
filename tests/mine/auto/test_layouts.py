"""The automatic miner on made-up pages, each with a layout that misleads a simpler reading."""

import pytest

from tests.mine.auto.test_platforms import IN, OUT, offer_on

# The page, and its price, SKU and availability.
PAGES = {
    "labels for screen readers": (
        "<h1>Tin mug</h1><div><p class=text-title>"
        "<span class=screen-reader-only>Price:</span> €12.90+</p><p>"
        "<span class=screen-reader-only>Original Price:</span>"
        "<span class=text-strikethrough>€15.00+</span></p><p>You save €2.10 (14%)</p></div>"
        "<p>Low in stock</p><button>Add to cart</button>",
        (12.9, None, IN),
    ),
    "a number after the name of the shop": (
        "<h1>Tin mug</h1><div>Ore # 55512345</div><span class=price>"
        "<span class=visuallyhidden>$12.90</span><span aria-hidden=true>"
        "<span class=price-currency>$</span><span class=price-characteristic>12</span>"
        "<span class=price-mark>.</span><span class=price-mantissa>90</span></span></span>"
        "<button>Add to cart</button>",
        (12.9, "55512345", IN),
    ),
    "three codes": (
        "<h1>Tin mug</h1><h2>Internet #203412345</h2><h2>Model #TM7</h2><h2>Store SKU #1001234</h2>"
        "<div class=price-format><span>$</span><span>12</span><span>90</span></div>"
        "<button>Add to cart</button>",
        (12.9, "1001234", IN),
    ),
    "raised cents and no sign": (
        "<h1>Tin mug</h1><section class=price-block><span class=promo-price>12"
        "<sup class=promo-price__fraction>90</sup></span><p>Adviesprijs "
        "<del>15,00</del></p></section><div>Op voorraad</div>"
        "<a class=btn href=/order>In winkelwagen</a>",
        (12.9, None, IN),
    ),
    "cents and instalments in pieces": (
        "<h1>Tin mug</h1><span class=price-tag><span class=price-tag-symbol>$</span>"
        "<span class=price-tag-fraction>1.290</span><span class=price-tag-cents>50</span></span>"
        "<p>en 12x <span class=price-tag><span>$</span><span>170</span></span></p>"
        "<p>Stock disponible</p><button>Comprar ahora</button><p>Publicación "
        "<span>#851234567</span></p>",
        (1290.5, "851234567", IN),
    ),
    "the sign between euros and cents": (
        "<h1>Tin mug</h1><div class=price>12<span>€90</span></div>"
        "<p>dont 0,12€ d'éco-participation</p><p>ou 4x 3,30€</p><button>Ajouter au panier</button>",
        (12.9, None, IN),
    ),
    "bank offers": (
        "<h1>Tin mug</h1><div><div>Special price</div><div><div class=_1>₹1,290</div>"
        "<div class=_2>₹<!-- -->1,999</div><div><span>35% off</span></div></div></div>"
        "<li>Bank Offer 10% up to ₹1500</li><li>No cost EMI ₹215/month</li>"
        "<button>ADD TO CART</button>",
        (1290, None, IN),
    ),
    "ranges and options named sku": (
        "<h1>Tin mug</h1><div class=product-price-current>"
        "<span class=product-price-value>US $12.90 - 15.40</span></div>"
        "<div class=product-price-original><span>US $20.00 - 25.00</span></div>"
        "<div class=coupon>US $3.00 off</div><div class=product-sku><div class=sku-title>Color:</div>"
        "<ul class=sku-property-list><li><span>350ml</span><li><span>A12</span></ul></div>"
        "<p>982 pieces available</p><button>Buy Now</button>",
        (12.9, None, IN),
    ),
    "a price for members": (
        "<h1>Tin mug</h1><div class=price>$12.90</div><div class=member-price>Members: $11.00</div>"
        "<button>Add to cart</button>",
        (12.9, None, IN),
    ),
    "instalments and points": (
        "<h1>Tin mug</h1><div class=price>12 900 ₽</div><div>или "
        "<span class=price>1 075 ₽</span> × 12 мес</div><div>Вернём <b>3 870 ₽</b> баллами</div>"
        "<button>В корзину</button>",
        (12900, None, IN),
    ),
    "gift wrap": (
        "<h1>Tin mug</h1><p class=price>$129.00</p><label><input type=checkbox> Gift wrap "
        "<span class=price>$45.00</span></label><button>Add to cart</button>",
        (129, None, IN),
    ),
    "prices by quantity": (
        "<h1>Tin mug</h1><table class=prices><tr><th>Qty<th>Price<tr><td>1+<td>£12.90<tr><td>10+"
        "<td>£11.50<tr><td>50+<td>£10.00</table><button>Add to cart</button>",
        (12.9, None, IN),
    ),
    "the cart above the title": (
        "<div class=cart><a href=/cart>Cart <span class=price>$45.00</span></a></div><h1>Tin mug</h1>"
        "<p>$12.90</p><button>Add to cart</button>",
        (12.9, None, IN),
    ),
    "a link to the next product": (
        "<h1>Tin mug</h1><div class=product-nav><a href=/p/prev><img src=a.jpg><span>Cup</span>"
        "<span class=price>$9.00</span></a></div><p class=price>$12.90</p>"
        "<button>Add to cart</button>",
        (12.9, None, IN),
    ),
    "japanese": (
        "<h1>Tin mug</h1><table><tr><th>メーカー希望小売価格<td>1,500円"
        "<tr><th>販売価格<td>1,290円(税込)<tr><th>ポイント"
        "<td>12pt<tr><th>在庫<td>×</table><p>商品コード： tm-7</p>",
        (1290, "tm-7", OUT),
    ),
    "the stressed price has tax": (
        "<h1>Tin mug</h1><table><tr><td>Kód produktu<td>TM7<tr><td>Dostupnost"
        "<td>Momentálně nedostupné<tr><td>Cena bez DPH<td>1 066 Kč<tr><td>Cena s DPH<td class=price>"
        "<strong>1 290 Kč</strong></table>",
        (1290, "TM7", OUT),
    ),
    "polish": (
        "<h1>Tin mug</h1><div class=price><em>12,90 zł</em></div><p>Cena netto: <em>10,49 zł</em></p>"
        "<p>Dostępność: <span>brak</span></p><p>Kod produktu: 12-34</p>",
        (12.9, "12-34", OUT),
    ),
    "properties outside any item": (
        "<meta itemprop=price content=12.90><meta itemprop=sku content=TM7><h1>Tin mug</h1>"
        "<button>Add to cart</button>",
        (12.9, "TM7", IN),
    ),
    "a twitter card": (
        '<meta name=twitter:label1 content=Price><meta name=twitter:data1 content="$12.90 USD">'
        "<h1>Tin mug</h1><button>Add to cart</button>",
        (12.9, None, IN),
    ),
    "a data layer of lists": (
        '<script>var utag_data={page_type:"product",product_name:["Tin mug"],product_price:["12.90"],'
        'product_sku:["TM7"]}</script><h1>Tin mug</h1><button>Add to cart</button>',
        (12.9, "TM7", IN),
    ),
    "a storefront api in the state": (
        '<script id=__NEXT_DATA__>{"props":{"product":{"name":"Tin mug","code":"x",'
        '"priceRange":{"minVariantPrice":{"amount":"12.9","currencyCode":"USD"}},"sku":"TM7",'
        '"stock":{"stockLevelStatus":"outOfStock"}}}}</script><h1>Tin mug</h1>',
        (12.9, "TM7", OUT),
    ),
    "the code in the heading": (
        "<h1>Tin mug <small>Ref. 77012</small></h1><p class=price>12,90 €</p><button>Add to cart</button>",
        (12.9, "77012", IN),
    ),
    "the code ends the description": (
        "<h1>Tin mug</h1><p class=price>$12.90</p><button>Add to cart</button><div class=description>"
        "<p>A sturdy mug made of tin that holds all of your tea and more, "
        "wherever you may go on your travels. Product code: TM-7012</p></div>",
        (12.9, "TM-7012", IN),
    ),
    "a number sign": (
        "<h1>Tin mug</h1><p>#70412</p><p class=price>$12.90</p><button>Add to cart</button>",
        (12.9, "70412", IN),
    ),
    "one size is sold out": (
        "<h1>Tin mug</h1><p class=price>$12.90</p><ul class=variants><li><span>S</span>"
        "<span>Sold out</span><li><span>M</span></ul><button disabled>Select a size</button>",
        (12.9, None, IN),
    ),
    "dead buttons against the markup": (
        "<h1>Tin mug</h1><p class=price>$12.90</p><button class=btn disabled>Sold out</button>"
        "<div class=payment-button><button disabled>Buy it now</button></div>"
        '<script type=application/ld+json>{"@type": "Product", "name": "Tin mug", '
        '"offers": {"price": 12.9, "availability": "InStock"}}</script>',
        (12.9, None, OUT),
    ),
    "vietnamese": (
        "<h1>Tin mug</h1><div class=product-price><span>129.000₫</span><del>150.000₫</del></div>"
        "<p>Tình trạng: Hết hàng</p><p>Mã SP: TM7</p>",
        (129000, "TM7", OUT),
    ),
    "the article's footer": (
        "<article><h1>Tin mug</h1><footer><span class=price>$12.90</span>"
        "<button>Add to cart</button></footer></article>",
        (12.9, None, IN),
    ),
    "price and reviews in one box": (
        "<h1>Tin mug</h1><div class=price-and-reviews><span>$12.90</span></div><button>Add to cart</button>",
        (12.9, None, IN),
    ),
}


@pytest.mark.parametrize("layout", PAGES)
def test_price_sku_and_stock_are_read_despite_the_layout(layout):
    html, expected = PAGES[layout]
    assert offer_on(html) == expected
