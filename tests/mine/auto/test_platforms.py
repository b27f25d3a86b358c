"""The automatic miner on made-up pages in the manner of common shop platforms, with no markup to help."""

import pytest

from beetools.mine.auto import find_product
from beetools.parse.page import Page

IN, OUT = "InStock", "OutOfStock"
MENU = "<header><a href=/><img src=/logo.png></a><p>Free shipping over $50</p></header>"
OTHERS = "".join(
    f"<div class=c><a href=/p/{n}><img src={n}.jpg></a><a href=/p/{n}>Spoon {n}</a>"
    f"<b class=price>${n}.50</b></div>"
    for n in range(1, 6)
)

# The page, and its price, SKU and availability.
PAGES = {
    "shopify": (
        """<h1 class=product-single__title>Tin mug</h1><dl class="price price--on-sale">
        <div class=price__regular><dt><span class=visually-hidden>Regular price</span></dt>
        <dd><span class="price-item price-item--regular">$12.90</span></dd></div>
        <div class=price__sale><dt><span class=visually-hidden>Sale price</span></dt>
        <dd><span class="price-item price-item--sale">$12.90</span></dd><dt>Regular price</dt>
        <dd><s class="price-item price-item--regular">$15.00</s></dd></div>
        <div class=price__badges><span class=price__badge--sold-out>Sold out</span></div></dl>
        <form action=/cart/add><button name=add><span>Add to cart</span></button></form>
        <script>var meta = {"product":{"id":4401234567,"variants":[{"id":31,"price":1290,
        "name":"Tin mug - Red","public_title":"Red","sku":"TM-R"}]}};</script>""",
        (12.9, "TM-R", IN),
    ),
    "shopify, sold out": (
        """<h1>Tin mug</h1><span id=ProductPrice class=money>$12.90</span><form action=/cart/add>
        <input type=submit name=add value="Sold Out" disabled></form>""",
        (12.9, None, OUT),
    ),
    "woocommerce": (
        """<div class="product type-product instock sale shipping-taxable"><div class=summary>
        <h1 class=product_title>Tin mug</h1><p class=price><del><span class=amount>
        <bdi>15,00&nbsp;<span>€</span>
        </bdi></span></del> <ins><span class=amount><bdi>12,90&nbsp;<span>€</span></bdi></span></ins></p>
        <p class="stock in-stock">3 varastossa</p><form class=cart>
        <button name=add-to-cart>Lisää koriin</button>
        </form><span class=sku_wrapper>Tuotetunnus (SKU):
        <span class=sku>TM 7 RED</span></span></div></div>""",
        (12.9, "TM 7 RED", IN),
    ),
    "woocommerce, sold out in an unknown language": (
        """<div class="product type-product outofstock"><h1 class=product_title>Tin mug</h1>
        <p class=price><span class=amount>12,90 €</span></p><p class="stock out-of-stock">Agortuta</p>
        <span class=sku_wrapper>Erref: <span class=sku>TMUG</span></span></div>""",
        (12.9, "TMUG", OUT),
    ),
    "magento 1": (
        """<div class=product-view><div class=product-name><span class=h1>Tin mug</span></div>
        <div class=price-box>
        <p class=old-price><span class=price-label>Regular Price:</span><span class=price>$15.00</span></p>
        <p class=special-price><span class=price-label>Special Price</span>
        <span class=price>$12.90</span></p></div>
        <p class="availability out-of-stock">Availability: <span>Out of stock</span></p></div>""",
        (12.9, None, OUT),
    ),
    "magento 2": (
        """<h1 class=page-title><span class=base>Tin mug</span></h1><div class=product-info-price>
        <div class="price-box price-final_price"><span class=price-label>As low as</span>
        <span data-price-amount=12.9 class=price-wrapper><span class=price>$12.90</span></span></div>
        <div class=product-info-stock-sku><div class="stock available"><span>In stock</span></div>
        <div class="product attribute sku"><strong class=type>SKU</strong>
        <div class=value>24-Mug</div></div></div>
        </div><button class="action primary tocart" disabled><span>Add to Cart</span></button>""",
        (12.9, "24-Mug", IN),
    ),
    "prestashop": (
        """<h1>Tin mug</h1><p id=product_reference><label>Référence : </label><span>demo_7</span></p>
        <p id=availability_statut><span class=label-danger>Ce produit n'est plus en stock</span></p>
        <p class=our_price_display><span id=our_price_display class=price>12,90 €</span> TTC</p>
        <p id=reduction_amount><span>-2,10 €</span></p><p id=old_price><span class=price>15,00 €</span></p>
        <div class=unvisible><p id=add_to_cart><button><span>Ajouter au panier</span></button></p></div>""",
        (12.9, "demo_7", OUT),
    ),
    "opencart": (
        """<h1>Tin mug</h1><ul><li>Brand: <a href=/ore>Ore</a><li>Product Code: Mug 15<li>Reward Points: 100
        <li>Availability: Out Of Stock</ul><ul><li><span style="text-decoration: line-through;">$15.00</span>
        <li><h2>$12.90</h2><li>Ex Tax: $10.75</ul><button id=button-cart>Add to Cart</button>""",
        (12.9, "Mug 15", OUT),
    ),
    "bigcommerce": (
        """<h1 class=productView-title>Tin mug</h1><div class=productView-price>
        <div class="price-section rrp-price--withoutTax">MSRP:
        <span class="price price--rrp">$15.00</span></div>
        <div class=price-section><span class=price-now-label>Now:</span><span class=price>$12.90</span></div>
        <div class=price-section--saving><span class=price>(You save</span>
        <span class=price>$2.10</span>)</div></div>
        <dl><dt>SKU:</dt><dd>TM7</dd><dt>Shipping:</dt><dd>$4.00 (Fixed Shipping Cost)</dd></dl>
        <input id=form-action-addToCart type=submit value="Add to Cart">""",
        (12.9, "TM7", IN),
    ),
    "salesforce": (
        """<h1 class=product-name>Tin mug</h1><div class=product-number>Item No. <span>25604524M</span></div>
        <ul class=swatches><li class=unselectable>S <i>Out of stock</i><li>M</ul>
        <div class=availability-msg>Select Styles for Availability</div><div class=prices><del>
        <span class="strike-through list"><span class=sr-only>Price reduced from</span>$15.00</span></del>
        <span class=sales><span class=value>$12.90</span></span></div>
        <button class=add-to-cart disabled>Add to Cart</button>""",
        (12.9, "25604524M", IN),
    ),
    "shopware": (
        """<h1 class=product--title>Tin mug</h1><div class="product--price price--discount">
        <span class=price--content>12,90 € *</span><span class=price--line-through>15,00 € *</span></div>
        <div class="product--price price--unit">Inhalt: 0.3 Liter (43,00 € * / 1 Liter)</div>
        <p class=delivery--information><span>Dieser Artikel steht derzeit nicht zur Verfügung!</span></p>
        <ul><li><strong>Artikel-Nr.:</strong><span>SW10007.1</span></ul>""",
        (12.9, "SW10007.1", OUT),
    ),
    "vtex": (
        """<h1><div class="fn productName">Tin mug</div></h1><div class=skuReference>77012</div>
        <p class=descricao-preco><em class=valor-de>De: <strong class=skuListPrice>R$ 150,00</strong></em>
        <em class=valor-por>Por: <strong class=skuBestPrice>R$ 129,00</strong></em><em class=valor-dividido>ou
        <label>3<span>x</span></label> de <strong><label>R$ 43,00</label></strong></em></p>
        <p><b>R$ 122,55</b> no boleto</p><a class=buy-button href=/checkout/cart/add?sku=1>Comprar</a>""",
        (129, "77012", IN),
    ),
    "bitrix": (
        """<h1 id=pagetitle>Tin mug</h1><div class=article><span>Артикул:</span> <span>ТМ-007/к</span></div>
        <div class=cost><div class=price><span class=price_value>1 290</span><span> руб.</span>
        <span>/шт</span></div>
        </div><div class=item-stock><span>Много</span></div><span class="to-cart btn">В корзину</span>""",
        (1290, "ТМ-007/к", IN),
    ),
    "tables": (
        """<table><tr><td><font size=4><b>Tin mug</b></font><tr><td>Model: TM7 / Item #: 4471
        <tr><td><b>Our Price:</b><td><font color=red>US $12.90</font><tr><td>In stock:<td>No</table>""",
        (12.9, "4471", OUT),
    ),
    "styled components": (
        """<div class=a1><h1 class=a2>Tin mug</h1><div class=a3><span class=a4>£12.90</span></div>
        <div class=a5><span>Pay in 3 with 0% interest</span></div>
        <div role=button class=a6>Add to Bag</div></div>""",
        (12.9, None, IN),
    ),
    "an unknown language": (
        """<h1>Tin mug</h1><div>12,90 €</div><form action=/saskia method=post><input name=quantity value=1>
        <button>Saskira gehitu</button></form>""",
        (12.9, None, IN),
    ),
    "a waiting list": (
        """<h1>Tin mug</h1><p class=price>$12.90</p><button>Notify me when available</button>""",
        (12.9, None, OUT),
    ),
    "back soon": ("<h1>Tin mug</h1><p class=price>$12.90</p><p>Back in stock soon</p>", (12.9, None, OUT)),
    "a small ad": (
        "<h1>Tin mug</h1><h3 class=price>1 290 zł</h3><p>Barely used.</p><p>ID ogłoszenia: 6412877</p>",
        (1290, "6412877", IN),
    ),
    "a marketplace": (
        """<h1>Tin mug</h1><p>Condition: New</p><p>More than 10 available / <a href=/h>87 sold</a></p>
        <p>Price: <span class=notranslate>US $12.90</span></p><p>Approximately <span>EUR 10.60</span></p>
        <a role=button href=/bin?item=1>Buy It Now</a><p>Shipping: <span>$4.00</span></p>
        <p>Seller's item number:</p><p>274512345678</p>""",
        (12.9, "274512345678", IN),
    ),
    "a long way down": (
        "<h1>Tin mug</h1>"
        + "<p>It holds tea.</p>" * 400
        + "<p class=price>$12.90</p><button>Add to cart</button><p>SKU: TM-7</p>",
        (12.9, "TM-7", IN),
    ),
    "long menus of options": (
        "<h1>Tin mug</h1><select>"
        + "<option>Somewhere" * 250
        + "</select><p class=price>$12.90</p><p>In stock</p>",
        (12.9, None, IN),
    ),
    "a sign that is a picture": (
        "<h1>Tin mug</h1><p class=price><i class=icon-rupee></i> 1,290 /-</p><button>BUY NOW</button>",
        (1290, None, IN),
    ),
    "a discount before the price": (
        "<h1>Tin mug</h1><div><b>Discount: 14%</b><b>$12.90</b><s>$15.00</s></div><button>Buy</button>",
        (12.9, None, IN),
    ),
    "a starting price": ("<h1>Tin mug</h1><p><i>dès</i> <b>12,90€</b></p><p>En stock</p>", (12.9, None, IN)),
    "a saving without words": (
        "<h1>Tin mug</h1><p class=price><b>$15.00</b><b>$12.90</b><b>$2.10</b></p><button>Buy</button>",
        (12.9, None, IN),
    ),
    "a chat that is closed": (
        "<h1>Tin mug</h1><p>Chat is unavailable</p><p class=price>$12.90</p><p>Code: 7041</p>",
        (12.9, "7041", IN),
    ),
    "korean": (
        """<h2>Tin mug</h2><table><tr><th>소비자가<td>15,000원<tr><th>판매가<td><strong>12,900원</strong>
        <tr><th>적립금<td>120원<tr><th>상품코드<td>P00000BX</table><a href=#none>바로 구매하기</a>
        <span class=displaynone>SOLD OUT</span>""",
        (12900, "P00000BX", IN),
    ),
    "turkish": (
        """<h1>Tin mug</h1><div>Ürün Kodu : <b>TM.007</b></div><div class=fiyat><span>1.290,00</span> TL</div>
        <div>Havale ile: <b>1.251,30 TL</b></div><a class=btn>Gelince Haber Ver</a>""",
        (1290, "TM.007", OUT),
    ),
}


def offer_on(html):
    page = f"<title>Tin mug | Ore</title>{MENU}<div id=main>{html}</div><div>{OTHERS}</div>"
    findings = find_product(Page("https://shop.example/tin-mug", page))
    assert findings.fields, findings.reason
    assert findings.fields["name"] == "Tin mug"
    return tuple(findings.fields[name] for name in ("price", "sku", "availability"))


@pytest.mark.parametrize("kind", PAGES)
def test_price_sku_and_stock_are_read_from_the_visible_page(kind):
    html, expected = PAGES[kind]
    assert offer_on(html) == expected
