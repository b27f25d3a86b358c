"""Words beside an amount that tell what it is."""

from beetools.mine.auto.phrases.patterns import WHOLE_WORDS, WORD_STARTS, any_of

# Shipping, thresholds, instalments, points and fees.
SIDE_AMOUNT = any_of(
    r"""
    shipping|deliver|postage|p&p|orders?\b|over\b|spend|coupon|voucher|gift card|cashback|points|month|/ ?mo\b
    week|payments?\b|instal?lment|interest|financ|credit|deposit|warranty|protection|fees?\b|subtotal|emi\b
    members?\b|subscri|trade-in|boleto|havale
    ^tax\b|^vat\b|approx|versand|liefer(?!bar)|monat|raten|gutschein|pfand|livraison|frais|(?<=\w )dès|mois
    éco-?part|env[ií]o|despacho|cuotas?|meses|al mes|frete|portes|parcela|juros|spedizion|mese|rate\b
    verzend|bezorg|maand|dostaw|wysyłk|rat[ay]?\b|doprav|splátk|szállítás|livrare|kargo|taksit|frakt|fragt
    mån|доставк|кредит|рассрочк|мес(?:\b|яц)|бонус|кешб[эе]к|送料|ポイント|[运運][费費]|免運|分期|每期
    배송|적립|شحن|توصيل|\d+ ?x ?(?:de\b|$|r?\$)
    """,
    WORD_STARTS,
)

SAVING = any_of(
    r"""
    sav(?:e|ings?)\b|off\b|discount\b|spar(?:en|st)?\b|ersparnis|rabatt|économi|remise|réduction|ahorr
    descuento|desconto|economi[az]|risparmi|sconto|korting|bespaar|taniej|oszczędz|ušetř|ušetr|sleva|zľava
    ušteda|popust|kazanc|эконом|скидк|выгод|знижк|割引|[节節]省|وفر
    """,
    WORD_STARTS,
)

# A badge that is complete in itself, and so no label of the amount after it.
BADGE = any_of(
    r"""
    .*[\d%!]\)?|(?:free|kostenlose?r?|gratis|бесплатная) \w+|\w+ (?:gratuite?|gr[aá]tis|offerte)
    versandkostenfrei|送料無料|免運費?|무료배송
    """
)

# These may follow the product's own price: "£20 incl. VAT, plus shipping".
ASIDE = any_of(r"(?:inkl|incl?|zzgl|plus|\+|&|with|free|kostenlos)\W.*", r"(?<![a-z])(?:{})")

PER_UNIT = any_of(
    r"""
    (?:/|per |pro |je |par |por |за )\s?\d* ?(?:kg|g|l|ml|oz|fl|lb|lit\w+|kilo\w*|count|100|кг)\b
    (?:/|per |pro |par |por |al |a )\s?(?:mo|mth|month|mois|monat|mes|mese|week|wk|мес)\b|off\b|de descuento
    """,
    WORD_STARTS,
)

NET = any_of(
    r"""
    ex(?:cl?|cluding)?\.? (?:vat|tax|gst|btw|moms)|\+ ?(?:vat|iva)|ht|netto|bez (?:dph|vat|pdv)
    (?:ohne|exkl\.?) (?:mwst|moms)|sin iva|iva esclusa|без ндс|税抜
    """,
    WHOLE_WORDS,
)

# The price of one of several: pieces or instalments.
BULK = any_of(
    r"""
    \d ?[x×] ?(?:de )?(?:r?\$|[£€])? ?\d+[.,]\d\d|^(?:[2-9]|\d\d+) ?\+$|\d+ or more|buy \d+ for|ab \d+ st
    от \d+ шт
    """,
    WORD_STARTS,
)

FORMER_PRICE = any_of(
    r"""
    was|rrp|msrp|m\.?r\.?p|list price|compare at|previous(?:ly)?|(?:retail|old|market) price|originally
    reduced from|uvp|statt|vorher|unverb\w*|ancien prix|au lieu de|avant|prix (?:public )?conseillé
    antes|pvpr?|precio (?:anterior|recomendado|de lista)|prezzo (?:consigliato|di listino)|anziché
    adviesprijs|старая цена|стара ціна|běžná cena|původní cena|cena (?:regularna|katalogowa)|stara cena
    ord\.? pris|førpris|vejl|原[价價]|定[价價]|市[场場]?[价價]|建議售價|参考価格|希望小売価格|정가|소비자가
    """,
    WHOLE_WORDS,
)
REGULAR_PRICE = any_of(r"regular|reg\.|original|normal|habituel|^de:?$|通常価格", WORD_STARTS)

PRICE_LABEL = any_of(
    r"""
    price|now\b|sale\b|preis|prix|precio|preço|^por:|prezzo|prijs|pris|cena|cijena|ár\b|pre[țt]\b|fiyat|hinta|kaina
    τιμή|цена|ціна|стоимость|価格|[价價]|가격|판매가|السعر|قیمت|מחיר|giá|harga|ราคา
    """,
    WORD_STARTS,
)
