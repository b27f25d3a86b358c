"""The labels of codes and of other properties."""

from beetools.parse.values.phrases import WORD_STARTS, any_of

_NUMBER = r"(?:code|number|num|no|nr|n[°º]|id|ref|#)"

SKU = any_of(
    rf"""
    (?:\w+ \(?)?sku\)?(?: ?{_NUMBER})?|(?:our |order |quick ?find )(?:code|ref)
    (?:\w+'s )?(?:product|prod|item|article|art|stock|style|catalog(?:ue)?|cat|web|lot)\W{{0,2}}{_NUMBER}
    (?:listing|advert|ad|post|offer|reference)\W{{0,2}}{_NUMBER}|artikel-? ?(?:nummer|nr|code|id)
    (?:bestell?|best\.|produkt|product|vare|tuote)-? ?(?:nummer|nr|numero|koodi|kod|code)
    r[ée]f(?:[ée]rence|erencia|erência|erenz|erentie)?(?: (?:du )?produit| article| interne)?|riferimento|rif
    code (?:produit|article)|(?:n[°º]|numéro) (?:d'|de l')(?:article|annonce)
    c[óo]d(?:igo|ice)?\.?(?: d[eo]l?)?(?: produc?to| prodotto| art[ií]c[uo]lo| art| interno| produs)?
    n(?:úmero|[°º]) de art[ií]culo|nr\.? (?:ref|kat|art|prod)\w*|indeks|symbol|id (?:produktu|ogłoszenia)
    numer (?:referencyjny|katalogowy|produktu|artykułu)|k[óo]d(?: produktu| zboží| towaru| tovaru)?
    (?:katal[oó]gové|obj\.|objednací) číslo|cikkszám|termékkód|(?:ürün|stok) kodu|[iİ]̇?lan no
    [šs]ifra(?: artikla| proizvoda| izdelka)?|kataloški broj|prekės kodas|tootekood|preces kods
    κωδ(?:ικός)?(?: προϊόντος)?|арт(?:икул)?|(?:код|id|номер)(?: товар[ау]| (?:на )?продукта| объявления)
    (?:кат\.|каталожен|продуктов) (?:номер|код|№)|код|商品(?:管理)?(?:番号|コード|编号|編號|编码|货号|貨號)
    品番|[货貨][号號]|상품 ?(?:코드|번호)|(?:رمز|رقم|كود) المنتج|(?:کد|شناسه) (?:کالا|محصول)|מק["״]ט
    mã (?:sản phẩm|sp|hàng)|kode produk|รหัสสินค้า|code|id|item(?= ?:)|style(?= ?:)
    """
)
# These also stand before coupons, colours and postal codes.
VAGUE = frozenset({"code", "kod", "kód", "cod", "cód", "код", "id", "item", "style", "symbol"})

GTIN = any_of(
    r"""
    (?:gtin|ean|upc|isbn|jan)(?:[- ]?(?:8|1[0234])\b)?(?:[- ]?(?:code|nummer|コード))?
    (?:code|kod|c[óo]digo|codice) ean|barcode|barkod|código de barras|штрих-?код
    """
)
MPN = any_of(
    rf"""
    mpn|p/n|(?:item )?(?:manufacturer(?:'s)? |mf[rg]\.? )?(?:part|model) ?{_NUMBER}|model(?= ?:)
    (?:manufacturer|mf[rg])\.? ?(?:{_NUMBER}|reference|sku)|hersteller-? ?(?:artikel)?(?:nummer|nr)
    modellnummer|r[ée]f(?:érence)?\.? (?:fabricant|constructeur)|numéro du modèle|kod producenta
    (?:код|артикул) производителя|kód výrobc[ea]|produktové číslo|codice produttore
    numero modello(?: articolo)?|número de modelo|型番|型[号號]
    """
)
BRAND = any_of(
    r"""
    brand(?: name)?|manufacturer|marke|hersteller|marque|fabricant|marca|fabricante|produttore|merk|marka
    producent|značka|výrobc[ea]|gyártó|proizvođač|märke|varumärke|бренд|производитель|виробник|ブランド
    メーカー|品牌|브랜드|제조사|fabrikant|mærke|merke|tillverkare|valmistaja|tuotemerkki|producător|üretici
    márka|κατασκευαστής|марка|торговая марка|merek|thương hiệu|vendor|make(?= ?:)|maker|الماركة|מותג|יצרן
    (?P<by>(?:manufactured|made) by|hergestellt von|fabriqué par|fabricado por|prodotto da|gemaakt door)
    """
)

# Rows that change by themselves, that repeat a field, or that are about the shop.
NOT_AN_ATTRIBUTE = any_of(
    r"""
    price|preis|prix|precio|prezzo|цена|tax\b|stock|availab|review|rating|rank|deliver|shipping|quantity|total
    views|liefer|наличи|tel\b|phone:?$|e-?mail|fax\b|bewertung|rang\b|classement|commentaires|recension
    classifica|opiniones|posted|updated
    """,
    WORD_STARTS,
)
