"""Headings that tell what a page, or a part of one, is."""

from beetools.parse.values.phrases import WHOLE_WORDS, WORD_STARTS, any_of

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

# A review of a product, its customers' reviews, or a form for a review or a question.
REVIEW_TITLE = any_of(
    r"""
    reviews?(?: \(?\d{4}\)?)?(?:$|:| [-–—|])|reviews? (?:of|for)\b|reviewed|hands-on:|we tested|tested:
    (?:ask a )?questions? about|ask a question|im (?:\w+-?)?test\b|testbericht|^test ?:|test:
    erfahrung(?:en|sbericht)|(?:kunden)?bewertung(?:en)?(?: für| zu|$|:)|fragen? zu
    ^test (?:du|de la|de l'|des)|avis(?: sur| clients?|$| ?:)|reseña|análisis(?: del?\b|:|$)|opiniones
    análise(?: d[oa]\b|:|$)|avaliações|recension[ei]|recensie|getest|recenz[eji]|opinie|обзор|отзывы?\b|огляд
    відгуки|inceleme|yorumlar|レビュー|口コミ|评测|評測|리뷰|후기|ulasan
    """,
    WORD_STARTS,
)

# What stands above or before other products: substitutes, accessories and recommendations.
OTHER_PRODUCTS = any_of(
    r"""
    instead|similar|alternat[iy]|substitut|sustitut|related
    recommend(?:ations|ed for you|ed (?:products|items))|we (?:also )?(?:recommend|suggest)
    you(?: may| might| could|'ll| will) (?:also|like|love|enjoy|need|want|be )
    also (?:like|bought|viewed|need|consider)|bought together
    (?:goes|go|pairs?|works?) (?:well |great |perfectly )?with|complete (?:the|your) |matching
    accessor(?:ies|y|i\b|io)|successor|newer (?:model|version)|replaced by|recently viewed|more from
    try th(?:is|ese)|(?:explore|shop|see) other|other (?:sellers|products|models|offers)
    ^add (?!to)|protect your
    protection plan|ähnliche|stattdessen|zubehör|passende[rs]?\b|dazu pass|passt dazu|kauften|könnte|nachfolge
    wir empfehlen|ersatz(?:artikel|produkt)|similaire|à la place|accessoire|assorti(?:e|s|es)?\b
    vous (?:aimerez|pourriez)|de remplacement|complétez|en su lugar|accesorio|a juego|relacionad
    (?:también )?te (?:puede|podría)|te recomendamos|acessório|semelhante|compre junto|simil[ie]\b|correlat
    potrebbe|abbina|in alternativa|vergelijkbare|gerelateerd|bijpassend|in plaats|podobn|akcesori|zamiennik
    zamiast|pasując|příslušenství|související|místo toho|hasonló|liknande|lignende|tillbehör|tilbehør|vastaav
    benzer|похожи|аналог|аксессуар|с этим товаром|вместо|схожі|関連商品|おすすめ商品|代替|類似|相似|相关商品
    추천 상품|관련 상품|serupa|tương tự
    """,
    WORD_STARTS,
)

SELLING = any_of(
    r"""
    buy|cheap|online|best price|free (?:shipping|delivery)|for sale|kaufen|bestellen|günstig|acheter|pas cher
    comprar?|barato|acquista|kopen|goedkoop|kup|köp|купить|недорого|jual|murah
    """,
    WHOLE_WORDS,
)

# Words for search engines around a product's name. The name is group 1.
SEARCH_TEXTS = (
    r"(?:buy|order|shop|compra|comprar|compre|acheter|achetez|acquista|koop|kup|köp|jual|beli|mua) (.+?)"
    r" (?:online|on-line|en ligne|en línea|now|today|at|from|for only|au meilleur|al mejor|murah)\b.*",
    r"(.+?)(?: [-–|])?(?: (?:online|günstig|jetzt|hier|preiswert|goedkoop|voordelig))*"
    r" (?:kaufen|bestellen|kopen\??)(?: .*|!)?",
    r"(.+?)(?: [-–|:])? (?:buy (?:online|now)|for sale|online at|pas cher"
    r"|at (?:the )?(?:best|low(?:est)?) prices?|au meilleur prix"
    r"|al mejor precio|al miglior prezzo|in vendita|купить|купити|satın al)\b.*",
    r"(?:купить|купити|comprar|acheter|achat|acquista|jual) (.+?)(?: (?:[вп]о?|недорого|с доставкой) .*)?",
    r"(?:【(?:公式|送料無料)[^】]*】)*(.+?)の通販.*",
)
