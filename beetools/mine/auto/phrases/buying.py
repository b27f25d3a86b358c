"""Words on buttons, and words about stock."""

from beetools.mine.auto.phrases.patterns import WHOLE_WORDS, WORD_STARTS, any_of

BUY = any_of(
    r"""
    add (?:\w+ )?to (?:my |your |shopping )?(?:cart|basket|bag|trolley|order)|buy(?: it)?(?: now| online)?\W*$
    pre-?order|order now|(?:place|put it) in (?:your )?(?:cart|basket|bag)|(?:get|buy) tickets|place bid
    in den (?:warenkorb|einkaufswagen)|zum warenkorb hinzu|(?:jetzt )?(?:kaufen|bestellen|vorbestellen)
    ajouter (?:au|à mon) panier|j'ajoute au panier|acheter|j'achète|(?:pré)?commander$
    (?:añadir|agregar) (?:al|a la|a mi) |comprar|adicionar (?:ao|à|no) |aggiungi al carrello|acquista
    in (?:de |het |mijn )?winkel(?:wagen|mand)|(?:toevoegen|voeg toe) aan winkel|bestel nu
    (?:dodaj )?do koszyka|kup teraz|(?:vložit |přidat |pridať |vložiť )?do košík[ua]|koupit|kúpiť
    kosárba|megveszem|kupi\b|(?:dodaj )?[uv] (?:košaric[uo]|korpu)|adaug[aă] [iî]n co[sș]|cump[aă]r[aă]
    sepete (?:ekle|at)|(?:hemen |satın )al$|į krepšelį|pievienot grozam|lisa (?:ostu)?korvi
    lägg (?:till )?i (?:varu|kund)|köp(?: nu)?$|kjøp(?: nå)?$|køb(?: nu)?$|(?:læg i|tilføj til) \w*kurv
    legg i handle|lisää (?:ostos)?koriin|osta\b|(?:προσθήκη )?στο καλάθι|αγορά$
    (?:добавить |положить )?в корзину|купить|заказать|купити|(?:додати )?(?:[ву] кошик|до кошика)
    добави в|купи$|カート[にへ](?:入れる|追加)|[買か]い?物?(?:かご|カゴ)に入れる|購入(?:する|手続き)
    [加放]入[购購]物[车車袋]|立即[购購][买買]|直接購買|장바구니 ?담기|(?:바로 ?)?구매하기|바로 ?구매
    [أاإ]ضا?فة? (?:[إا]لى|لل)|اشتر|افزودن به سبد|הוס(?:ף|פה) לסל|thêm vào giỏ|mua ngay|chọn mua
    tambah ke (?:keranjang|troli)|beli(?: sekarang)?$|(?:หยิบใส่|เพิ่มลง)ตะกร้า|ซื้อเลย
    """,
    r"\W*(?:{})",
)

# Shown in place of the buy button.
WAITING_LIST = any_of(
    r"""
    (?:notify|e-?mail|alert|tell) me when|notify me$|join (?:the )?wait(?:ing )?list|benachrichtigen
    (?:me |m')(?:prévenir|avertir|alerter)|prévenez-moi|av[ií]s[ae]-?me|avvisami|powiadom (?:mnie )?o dostęp
    gelince haber ver|(?:сообщить|уведомить|узнать) о (?:поступлении|наличии)|повідомити про наявність
    再入荷|到[货貨]通知|貨到通知|재입고 알림
    """,
    r"\W*(?:{})",
)

OUT_OF_STOCK = any_of(
    r"""
    out[ -]of[ -](?:stock|print)|sold[ -]?out|unavailable|discontinued|^sold$|(?:has|was) (?:been )?sold
    (?:not|no longer|n't) (?:currently )?(?:available|in stock|for sale)|no stock|^0 (?:in stock|available)
    (?:listing|auction|ad) (?:has|was) (?:ended|expired)|back in stock soon|awaiting stock
    ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|vorrätig|auf lager|zur verfügung|erhältlich)
    épuisée?|rupture de stock|en rupture|indisponible|(?:non|pas|plus) (?:disponible|en stock)|hors stock
    agotad[oa]|sin (?:stock|existencias)|no (?:está )?disponible|fuera de stock|no hay (?:stock|existencias)
    esgotado|indisponível|não (?:está )?disponível|sem (?:estoque|stock)|fora de (?:estoque|stock)
    esaurit[oa]|non (?:è )?(?:più )?disponibile|uitverkocht
    niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar|verkrijgbaar)
    niedostępn[ye]|brak (?:w magazynie|towaru|na stanie|produktu)|wyprzedan[ey]
    vyprodáno|vypredané|není skladem|nie je (?:skladom|na sklade)|nedostupn[éýo]|rasprodano|ni na zalogi
    n(?:ema|ije) na (?:stanju|zalihi)|elfogyott|nincs (?:készleten|raktáron)|nem (?:elérhető|rendelhető)
    stoc epuizat|indisponibil|nu este [iî]n stoc|tükendi|stokta (?:yok|bulunmamaktadır)|išparduota
    slutsåld|slut i lager|tillfälligt slut|(?:ej|inte) i lager|utsolgt|udsolgt|ikke på lager
    loppuunmyyty|loppu varastosta|ei (?:varastossa|saatavilla)|εξαντλήθηκε|εξαντλημένο|μη διαθέσιμο
    нет? (?:в наличии|на складе|в продаже)|распродано?|снят с (?:продажи|производства)|товар закончился
    ^(?:товар |временно )*отсутствует|нема[єе]? в наявності|изчерпан|няма наличност|не е наличен
    在庫切れ|在庫なし|在庫がありません|売り?切れ|完売|品切れ|販売終了|缺[货貨]|售[罄完]|无货|已下架|품절
    غير متوفر|نفدت? الكمية|ناموجود|אזל|hết hàng|stok habis|สินค้าหมด
    """,
    WHOLE_WORDS,
)

IN_STOCK = any_of(
    r"""
    (?<!back )in[ -]stock|^available(?: now| online| to (?:ship|order))?\W*$|\d+ (?:available|left)|low stock
    ready to ship|auf lager|lagernd|lieferbar|vorrätig|(?:sofort )?(?:verfügbar|versandfertig)|en stock
    ^disponible|\d disponibles|hay existencias|em (?:estoque|stock)|^disponível|^disponibile
    disponibilità immediata|op voorraad|dostępny|w magazynie|skladem|skladom|na sklade|na (?:stanju|zalogi)
    raktáron|készleten|[iî]n stoc|stokta|i lager|på lager|varastossa|διαθέσιμο|в наличии|в наявності
    в наличност|在庫あり|有[货貨]|現貨|재고 있음|متوفر|במלאי|còn hàng
    """,
    WHOLE_WORDS,
)

STOCK_LABEL = any_of(
    r"""
    availability|(?:in )?stock(?: status)?|status|verfügbarkeit|disponibilit[éà]|disponibilidade?|dostępność
    dostupnos[tť]|voorraad|stok durumu|наличие|наявність|在庫|[库庫]存|tình trạng
    """,
    r"(?:{})(?: ?[:：]|$)",
)
NONE = any_of(r"no|none|0|nein|non|não|nie|brak|yok|нет|なし|×", r"(?:{})\W*")

# "Image not available" and "Tell me if it is sold out" are not about the stock of this product.
NOT_ABOUT_STOCK = any_of(
    r"""
    image|imagen|immagine|bild|photo|video|deliver|shipping|pick ?up|collect|store|size|colou?r|option
    combination|selection|variant|if |when |some |may |review|chat|service|feature|payment|gift|price|rating
    description|information|filial|magasin|tienda|livraison|envío|taille|talla|größe
    wenn |wann |si |quando? |cuando |когда |магазин
    """,
    WORD_STARTS,
)

CART_TITLE = any_of(
    r"""
    (?:your |my )?(?:shopping )?(?:cart|basket|bag)|checkout|wish ?list|(?:ihr |dein |mein )?warenkorb
    (?:votre |mon )?panier|(?:tu |mi )?(?:carrito|cesta)|carrinho|carrello|winkelwagen|koszyk|košík|varukorg
    корзина|购物车|購物車|カート|장바구니|sepetim
    """,
    r"(?:{})(?: \(.*\))?",
)

# Headings of search results, and of the pages that stand in for a missing or forbidden one.
NO_PRODUCT_TITLE = any_of(
    r"""
    search results|(?:\d+ )?results for|you searched for|suchergebnis|résultats de (?:la )?recherche
    resultados d[ea] (?:la )?(?:búsqueda|busca)|risultati (?:della|di) ricerca|результаты поиска
    (?:error )?40[34](?:$|\W+(?:error|page|not|forbidden))|(?:page|product) not found|access denied
    seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|страница не найдена
    """,
    r"\W*(?:{})",
)

SORTING = any_of(
    r"""
    sort(?:ed)? by|sort:?$|sortier|trier|ordenar|ordina per|sorteer|sorter|sortuj|[sř]e?[řa]a?[dz][ie][tn]
    sırala|сортиров|сортува|並び[替順]|排序|정렬
    """
)
