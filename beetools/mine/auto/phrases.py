"""What shops write, in many languages. Every pattern is for text in lower case."""

from __future__ import annotations

import re


def _any_of(alternatives: str, template: str = "{}") -> re.Pattern[str]:
    return re.compile(template.format(re.sub(r"\s*\n\s*", "|", alternatives.strip())))


# Scripts without spaces have no word boundaries, so only alphabets guard the edges.
_WHOLE_WORDS = "(?<![a-zà-žа-я])(?:{})(?![a-zà-žа-я])"
_WORD_STARTS = "(?<![a-zà-žа-я])(?:{})"

BUY = _any_of(
    r"""
    add (?:\w+ )?to (?:my |your |shopping )?(?:cart|basket|bag|trolley|order)|buy(?: it)?(?: now| online)?\W*$
    pre-?order|order now|in den (?:warenkorb|einkaufswagen)|zum warenkorb hinzu|(?:jetzt )?kaufen|ajouter au panier
    acheter|j'achète|(?:añadir|agregar) (?:al|a la|a mi) |comprar|adicionar (?:ao|à) |aggiungi al carrello|acquista
    in (?:de |het |mijn )?winkel(?:wagen|mand)|toevoegen aan winkel|bestel nu|(?:dodaj )?do koszyka|kup teraz
    (?:vložit |přidat |pridať )?do košík[ua]|koupit|kosárba|adaug[aă] [iî]n co[sș]|sepete ekle|lägg i (?:varu|kund)
    köp|kjøp|køb|læg i (?:indkøbs)?kurv|legg i handle|lisää ostoskoriin|προσθήκη στο καλάθι|(?:добавить )?в корзину
    купить|купити|[ву] кошик|добави в|カートに(?:入れる|追加)|加入购物车|加入購物車|放入購物車|立即[购購][买買]|장바구니 담기
    구매하기|[أا]ضف [إا]لى|הוסף לסל|הוספה לסל|thêm vào giỏ|mua ngay|tambah ke keranjang|beli|หยิบใส่ตะกร้า
    """,
    r"\W*(?:{})",
)

OUT_OF_STOCK = _any_of(
    r"""
    out[ -]of[ -]stock|sold[ -]?out|unavailable|(?:not|no longer) (?:currently )?(?:available|in stock|for sale)
    discontinued|^sold$|(?:has|was) (?:been )?sold|(?:listing|auction|ad) has (?:ended|expired)|no stock|^0 in stock
    ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|vorrätig|auf lager)|épuisée?|rupture de stock
    en rupture|indisponible|(?:non|pas|plus) disponible|agotad[oa]|sin (?:stock|existencias)|no (?:está )?disponible
    fuera de stock|esgotado|indisponível|sem (?:estoque|stock)|fora de estoque|esaurit[oa]|non (?:è )?disponibile
    uitverkocht|niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar)|niedostępny|brak (?:w magazynie|towaru|na stanie)
    wyprzedan[ey]|vyprodáno|vypredané|není skladem|nedostupn[éý]|elfogyott|nincs (?:készleten|raktáron)|stoc epuizat
    indisponibil|tükendi|stokta yok|slutsåld|slut i lager|ej i lager|utsolgt|udsolgt|ikke på lager|loppuunmyyty
    ei varastossa|εξαντλήθηκε|μη διαθέσιμο|нет в наличии|нет на складе|не в наличии|распродано|снят с (?:продажи|производства)
    товар закончился|отсутствует|нема[єе]? в наявності|изчерпан|в?няма наличност|在庫切れ|在庫なし|売り切れ|完売|品切れ|缺[货貨]
    售[罄完]|无货|已下架|품절|غير متوفر|نفدت? الكمية|ناموجود|אזל|hết hàng|stok habis|สินค้าหมด
    """,
    _WHOLE_WORDS,
)

IN_STOCK = _any_of(
    r"""
    in[ -]stock|^available(?: now| online)?\W*$|\d+ (?:available|left)|low stock|ready to ship|auf lager|lieferbar
    vorrätig|(?:sofort )?verfügbar|en stock|^disponible|hay existencias|em (?:estoque|stock)|^disponível
    ^disponibile|disponibilità immediata|op voorraad|dostępny|w magazynie|skladem|skladom|raktáron|készleten
    [iî]n stoc|stokta|i lager|på lager|varastossa|διαθέσιμο|в наличии|в наявності|в наличност|在庫あり|有[货貨]|現貨
    재고 있음|متوفر|במלאי|còn hàng
    """,
    _WHOLE_WORDS,
)

# "Image not available" and "Tell me if it is sold out" are not about the stock of this product.
NOT_ABOUT_STOCK = _any_of(
    r"""
    image|imagen|immagine|bild|photo|video|deliver|shipping|pick ?up|collect|store|size|colou?r|option|combination
    selection|variant|if |when |some |may |review|filial|magasin|tienda|livraison|envío|taille|talla|größe|wenn |si |магазин
    """,
    _WORD_STARTS,
)

SIDE_AMOUNT = _any_of(
    r"""
    shipping|deliver|postage|p&p|orders?\b|over\b|spend|sav(?:e|ings?)\b|off\b|discount|coupon|voucher|gift card|cashback
    points|month|/ ?mo\b|week|payments?\b|instal?lment|interest|financ|credit|deposit|warranty|protection|fees?\b|subtotal
    ^tax\b|^vat\b|versand|liefer|spar(?:en|st)|ersparnis|rabatt|monat|raten|gutschein|livraison|frais|dès|économi|mois
    remise|éco-?part|env[ií]o|despacho|ahorr|descuento|cuotas?|meses|al mes|frete|portes|parcela|juros|desconto|spedizion
    risparmi|sconto|mese|rate\b|verzend|bezorg|korting|bespaar|maand|dostaw|wysyłk|taniej|oszczędz|rat[ay]?\b|doprav|ušetř
    sleva|szállítás|livrare|kargo|taksit|frakt|fragt|mån|доставк|эконом|скидк|выгод|кредит|рассрочк|мес|бонус|знижк|送料
    ポイント|[运運][费費]|免運|分期|每期|배송|적립|شحن|توصيل|\d+ ?x ?(?:de\b|$|r?\$)
    """,
    _WORD_STARTS,
)

# These may follow the product's own price: "£20 incl. VAT, plus shipping".
ASIDE = _any_of(
    r"""
    (?:inkl|incl?|zzgl|plus|\+|&|with|free|kostenlos)\W.*
    """,
    r"(?<![a-z])(?:{})",
)

PER_UNIT_OR_NET = _any_of(
    r"""
    (?:/|per |pro |je |par |por |за )\s?\d* ?(?:kg|g|l|ml|oz|fl|lb|lit\w+|kilo\w*|count|100|кг|mo|mth|month|mois|monat|mes|week|wk)\b
    exc?l?\.? (?:vat|tax|gst|btw)|excluding (?:vat|tax)|\+ ?(?:vat|iva)|ht\b|netto\b|bez (?:dph|vat)|ohne mwst|sin iva|без ндс|off\b
    税抜
    """,
    _WORD_STARTS,
)

BULK = _any_of(r"\d+ or more|buy \d+ for|ab \d+ st|от \d+ шт", _WORD_STARTS)

FORMER_PRICE = _any_of(
    r"""
    was|rrp|msrp|list price|compare at|previous(?:ly)?|retail price|originally|uvp|statt|vorher|ancien prix|au lieu de|avant
    prix conseillé|antes|pvpr?|precio (?:anterior|recomendado)|prezzo (?:consigliato|di listino)|anziché|adviesprijs
    старая цена|běžná cena|původní cena|cena regularna|ord\.? pris|førpris|原[价價]|定[价價]|市[价價]|建議售價|参考価格|정가
    """,
    _WHOLE_WORDS,
)
REGULAR_PRICE = _any_of(r"regular|reg\.|original|normal|habituel|^de:?$|通常価格", _WORD_STARTS)

PRICE_LABEL = _any_of(
    r"price|now\b|preis|prix|precio|preço|prezzo|prijs|pris|cena|ár\b|preț|fiyat|hinta|τιμή|цена|ціна|価格|[价價]|가격|판매가|السعر|giá|harga",
    _WORD_STARTS,
)

_NUMBER = r"(?:code|number|num|no|nr|n[°º]|id|ref|#)"
SKU_LABEL = _any_of(
    rf"""
    sku(?: ?{_NUMBER})?|(?:product|item|article|art|stock|style|catalog(?:ue)?|cat|web|order code|listing|ad|post|lot)\W{{0,2}}{_NUMBER}
    order code|artikel-? ?(?:nummer|nr|code)|(?:bestell|produkt|product|vare|tuote)-? ?(?:nummer|nr|numero|koodi|kod)|productcode
    r[ée]f(?:[ée]rence|erencia|erência|erenz)?(?: produit| article| interne)?|code (?:produit|article)|n[°º] d'article
    c[óo]d(?:igo|ice)?\.?(?: d[eo]l?)?(?: produc?to| prodotto| art[ií]c[uo]lo)?|nr\.? (?:ref|kat|art)\w*|numer (?:referencyjny|katalogowy|produktu|artykułu)
    k[óo]d(?: produktu| zboží| towaru)?|indeks|katalogové číslo|cikkszám|termékkód|cod produs|(?:ürün|stok) kodu|šifra(?: artikla| proizvoda)?
    κωδικός(?: προϊόντος)?|арт(?:икул)?|код(?: товар[ау]| продукта| на продукта)?|商品(?:番号|コード|编号|編號|货号|貨號)|品番|[货貨][号號]
    상품 ?(?:코드|번호)|رمز المنتج|رقم المنتج|کد (?:کالا|محصول)|מק["״]ט|mã (?:sản phẩm|sp|hàng)|kode produk|รหัสสินค้า|code
    """
)
GTIN_LABEL = _any_of(
    r"(?:gtin|ean|upc|isbn|jan)(?:[- ]?(?:8|1[0234])\b)?(?:[- ]?(?:code|nummer))?|(?:code|kod|c[óo]digo|codice) ean|barcode|штрих-?код"
)
MPN_LABEL = _any_of(
    rf"""
    mpn|(?:item )?(?:manufacturer(?:'s)? |mf[rg]\.? )?(?:part|model) ?{_NUMBER}|(?:manufacturer|mf[rg])\.? ?(?:{_NUMBER}|reference|sku)
    hersteller-? ?(?:artikel)?(?:nummer|nr)|modellnummer|r[ée]f(?:érence)?\.? (?:fabricant|constructeur)|kod producenta|код производителя
    numero modello(?: articolo)?|número de modelo|型番|型[号號]
    """
)
BRAND_LABEL = _any_of(
    r"""
    brand(?: name)?|manufacturer|marke|hersteller|marque|fabricant|marca|fabricante|merk|marka|producent|značka|výrobce
    märke|varumärke|бренд|производитель|виробник|ブランド|メーカー|品牌|브랜드
    """
)

# Rows that change by themselves, or that repeat a field.
NOT_AN_ATTRIBUTE = _any_of(
    r"price|preis|prix|precio|prezzo|цена|tax\b|stock|availab|review|rating|rank|deliver|shipping|quantity|total|views|liefer|наличи",
    _WORD_STARTS,
)

CART_TITLE = _any_of(
    r"""
    (?:your |my )?(?:shopping )?(?:cart|basket|bag)|checkout|wish ?list|(?:ihr |dein |mein )?warenkorb|(?:votre |mon )?panier
    (?:tu |mi )?(?:carrito|cesta)|carrinho|carrello|winkelwagen|koszyk|košík|varukorg|корзина|购物车|購物車|カート
    """,
    r"(?:{})(?: \(.*\))?",
)
