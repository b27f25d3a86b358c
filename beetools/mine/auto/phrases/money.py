"""Words beside an amount that tell what it is."""

import re

from beetools.parse.values.phrases import WHOLE_WORDS, WORD_STARTS, any_of

# Shipping, thresholds, instalments, points and fees.
SIDE_AMOUNT = any_of(
    r"""
    shipping|deliver|postage|p&p|orders?\b|over\b|spend|coupon|voucher|gift card|cashback|points|month|/ ?mo\b
    week|payments?\b|instal?lment|interest|financ|credit|deposit|warranty|protection|fees?\b|subtotal|emi\b
    30[ -]?(?:day|tage|jours|giorni|d[ií]as|dag|dn|päiv)|(?:lowest )?r[eé]ci?ente? (?:price|le plus|più|más)
    subscri|trade-in|boleto|havale|freight|courier|carriage|handling|porto\b|entrega|consegna|expédition
    kurier|przesyłk|poštovn|doručen|dostav|levering|leverans|toimitus|postikulu|transport|αποστολ|μεταφορικ
    ongk[io]r|pengiriman|vận chuyển|配送|ค่าส่ง|משלוח
    (?:under|below|up to|unter|bis|moins de|menos de|hasta|sotto|fino a|onder|poniżej|до)(?: i)?$|^tax\b
    ^vat\b|approx|versand|liefer(?!bar)|monat|raten|gutschein|pfand|livraison|frais|(?<=\w )dès|mois|éco-?part
    env[ií]o|despacho|cuotas?|meses|al mes|frete|portes|parcela|juros|spedizion|mese|rate\b|verzend|bezorg
    maand|dostaw|wysyłk|rat[ay]?\b|doprav|splátk|szállítás|livrare|kargo|taksit|frakt|fragt|mån|доставк|кредит
    рассрочк|мес(?:\b|яц)|бонус|кешб[эе]к|送料|ポイント|[运運][费費]|免運|分期|每期|배송|적립|شحن|توصيل
    \d+ ?x ?(?:de\b|$|r?\$)
    """,
    WORD_STARTS,
)

SAVING = any_of(
    r"""
    sav(?:e|ings?)\b|off\b|discount\b|spar(?:en|st)?\b|ersparnis|rabatt|économi|remise|réduction|ahorr
    descuento|desconto|economi[az]|risparmi|sconto|korting|bespaar|taniej|oszczędz|ušetř|ušetr|sleva|zľava
    ušteda|popust|kazanc|эконом|скидк|выгод|знижк|割引|[节節]省|وفر|indirim|diskon|hemat|rabat|zniżk|alennus
    kedvezmény|reducere|έκπτωση|giảm|할인|dto\b|reduziert|günstiger
    """,
    WORD_STARTS,
)
PERCENTAGE = re.compile(r"(\d\d?(?:[.,]\d+)?) ?%|% ?(\d\d?)(?!\d)")

MEMBERS = any_of(
    r"""
    members?(?:hip)?\b|club|loyalty|vip\b|prime\b|with (?:\w+ )?(?:card|code|app)\b|in[ -]app|cardholder
    student|trade price|logged.in|mitglied|kundenkarte|mit (?:\w+ ?)?(?:karte|app|code)|stammkund|membres?\b
    adhérent|fidélité|avec (?:la |votre )?carte|socios?\b|miembros?|con (?:la |tu )?tarjeta|sócios?|membros?
    com (?:o )?cartão|soci\b|tesserat|fedeltà|con (?:la )?carta|leden|klantenkaart|klub|člen|člán|z kartą
    z aplikacją|członk|s kartou|věrnostn|medlem|jäsen|kanta-asiak|törzs|tagok|üye|по карте|с картой|клуб
    участник|з карткою|会[员員]|會員|회원|anggota|thành viên
    plus[- ]pr|prix carte|(?:sign|log) in|einloggen
    """,
    WORD_STARTS,
)
USED = any_of(
    r"""
    used\b|pre-?(?:owned|loved)|second.?hand|refurb
    renewed|open.box|gebraucht|b-ware|generalüberholt|occasion|reconditionn|usad[oa]|segunda mano
    re[ac]+ondicionad|seminuevo|usat[oa]|ricondizionat|tweedehands|gebruikt|używan|použit|bazar|rozbalen
    begagnad|bru[gk]t|käytetty|használt|ikinci el|б/у|уцен|中古|二手|중고|bekas
    """,
    WORD_STARTS,
)
UNRESTRICTED = any_of(
    r"""
    non\b|non-?(?:member|club)|not\b|no\b|without|guest|ohne|nicht|sans|hors|sin\b|sem\b|não|senza|zonder|niet
    geen|bez\b|ne-?člen|utan|uden|uten|icke|ikke|ilman|ei\b|nélkül|olmayan|без|非|비회원|bukan
    """,
    WORD_STARTS,
)
# Labels that promise no more than a good price.
BARGAIN = any_of(
    r"deal|offer|special|only|today|from|start|angebot|aktion|jetzt|nur|promo|offre|partir|oferta|desde|offert|акци",
    WORD_STARTS,
)
# Other sellers' used items, unless new ones are among them.
USED_FROM = any_of(
    r"from|ab|dès|(?:à|a) partir de|desde|da|vanaf|od|от",
    r"(?!.*\b(?:new|neu|neuf|nu[eo]v))(?:.* )?(?:{})\W*$",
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
    (?:/|per |pro |par |por |al |a )\s?(?:mo|mth|month|mois|monat|mes|mese|week|wk|мес)\b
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
    reduced from|uvp|statt|vorher|unverb\w*|ancien prix|au lieu de|avant|prix (?:public )?conseillé|antes
    pvpr?|precio (?:anterior|recomendado|de lista)|prezzo (?:consigliato|di listino)|anziché|adviesprijs
    старая цена|стара ціна|běžná cena|původní cena|cena (?:regularna|katalogowa)|stara cena|ord\.? pris
    prima\b|invece di|przed obniżką|tidigare|før\b|ovh|eredeti ár|было|harga (?:awal|coret)
    førpris|vejl|原[价價]|定[价價]|市[场場]?[价價]|建議售價|参考価格|希望小売価格|정가|소비자가
    """,
    WHOLE_WORDS,
)
REGULAR_PRICE = any_of(r"regul[aä]r|reg\.|original|normal|habitu[ae]l|^de:?$|通常価格", WORD_STARTS)

PRICE_LABEL = any_of(
    r"""
    price|now\b|sale\b|preis|prix|precio|preço|^por:|prezzo|prijs|pris|cena|cijena|ár\b|pre[țt]\b|fiyat|hinta
    kaina|τιμή|цена|ціна|стоимость|価格|[价價]|가격|판매가|السعر|قیمت|מחיר|giá|harga|ราคา
    """,
    WORD_STARTS,
)
