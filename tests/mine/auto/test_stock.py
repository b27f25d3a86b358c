"""The automatic miner on words about stock, and on markup that disagrees with the page."""

import pytest

from tests.mine.auto.pages import BUY, IN, OUT, PRICE, ld, offer, page, read

NOT_IN_STOCK = """
Back in stock soon|Will be back in stock shortly|Back in stock on 12 May|Expected in stock: March
Available soon|Not yet available|Awaiting stock|Restocking|Bald wieder auf Lager|In Kürze wieder verfügbar
Demnächst lieferbar|Wieder lieferbar ab 12.05.|Derzeit nicht am Lager|Bientôt de retour en stock
Bientôt disponible|De retour en stock prochainement|En cours de réapprovisionnement
Volverá a estar en stock muy pronto|Disponible próximamente|De nuevo en stock en breve
Em breve de volta ao estoque|Disponível em breve|Presto di nuovo disponibile|Tornerà disponibile
Binnenkort weer op voorraad|Tijdelijk niet op voorraad|Wkrótce ponownie dostępny|Chwilowo brak w magazynie
Brzy opět skladem|Čoskoro na sklade|Hamarosan újra készleten|În curând în stoc|Snart i lager igen
Snart på lager igjen|Pian taas varastossa|Σύντομα διαθέσιμο|Uskoro na stanju|Скоро в наличии
Ожидается поступление|Скоро снова в продаже|Незабаром у наявності|Yakında stokta|Stokta kalmadı
Maaf, stok sedang kosong|Stok habis|Segera tersedia kembali|Tidak tersedia|Sắp có hàng|Tạm hết hàng|入荷待ち
まもなく再入荷|即将到货|補貨中|재입고 예정|일시 품절|سيتوفر قريبا|نفذت الكمية|בקרוב במלאי|สินค้าหมดชั่วคราว
Back soon|More on the way|Bald wieder da|Sera bientôt de retour|Kommer snart tillbaka|Prodotto in arrivo
"""
STOCKED = """
In stock|In stock, order soon|Only 2 left in stock (more coming soon)|Almost sold out|Fast ausverkauft
Wieder auf Lager|Plus que 2 en stock|Nu op voorraad|Disponibile pronto per la spedizione|Stok tersedia
Auf Lager - bald bei Ihnen|In stock and ships soon|Back in stock!
"""


def phrases(text):
    return text.strip().replace("\n", "|").split("|")


@pytest.mark.parametrize("words", phrases(NOT_IN_STOCK))
def test_words_for_not_yet_or_no_longer_in_stock_are_understood(words):
    for head in ("", ld(offer(12.9, None)), ld(offer(12.9, IN))):
        assert read(page(f"{PRICE}<p class=stock>{words}</p>", head), "availability") == OUT


@pytest.mark.parametrize("words", phrases(STOCKED))
def test_words_that_only_resemble_them_are_in_stock(words):
    assert read(page(f"{PRICE}<p class=stock>{words}</p>{BUY}"), "availability") == IN


@pytest.mark.parametrize(
    ("declared", "shown", "stock"),
    [
        (OUT, BUY, OUT),
        (OUT, "<div class=related><p class=stock>In stock</p></div>" + BUY, OUT),
        (OUT, "<p class=stock hidden>In stock</p>" + BUY, OUT),
        (OUT, "<p class=stock>In stock</p>" + BUY, IN),
        (IN, "<p class=stock>Sold out</p>" + BUY, OUT),
        (IN, "<p>Verfügbarkeit: nicht lieferbar</p>" + BUY, OUT),
        (IN, "<p>Agotado</p>", OUT),
        (IN, "<p>Sorry, this item is sold out.</p><button disabled>Add to cart</button>", OUT),
        (IN, "<button disabled>Add to cart</button>", IN),
        (IN, "<p style='display:none' class=stock>Sold out</p>" + BUY, IN),
        (IN, "<div><a href=/product/cup-4411>Tin cup</a> €9.00 <p class=stock>Sold out</p></div>" + BUY, IN),
        (IN, "<select name=size><option>S<option disabled>L - sold out</select>" + BUY, IN),
    ],
)
def test_markup_gives_way_only_to_the_products_own_words(declared, shown, stock):
    assert read(page(PRICE + shown, ld(offer(12.9, declared))), "availability") == stock


def test_the_button_decides_between_sources_that_disagree():
    head = ld(offer(12.9, OUT)) + "<meta property=og:availability content=instock>"
    assert [read(page(PRICE + button, head), "availability") for button in (BUY, "")] == [IN, OUT]


def test_a_sold_out_variant_that_is_shown_first_does_not_sell_the_product_out():
    head = ld([offer(12.9, OUT, name="S"), offer(12.9, IN, name="L")])
    assert read(page(f"{PRICE}<p class=stock>Sold out</p>", head), "availability") == IN
