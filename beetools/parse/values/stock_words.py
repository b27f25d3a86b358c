"""Words about stock."""

from beetools.parse.values.phrases import WHOLE_WORDS, WORD_STARTS, any_of

# Shown in place of the buy button.
WAITING_LIST = any_of(
    r"""
    (?:notify|e-?mail|alert|tell) me when|notify me$|join (?:the )?wait(?:ing )?list|benachrichtigen
    (?:me |m')(?:prévenir|avertir|alerter)|prévenez-moi|av[ií]s[ae]-?me|avvisami|powiadom (?:mnie )?o dostęp
    gelince haber ver|(?:сообщить|уведомить|узнать) о (?:поступлении|наличии)|повідомити про наявність
    coming soon$|benachrichtige mich|houd mij op de hoogte|bevaka|hlídat dostupnost|ingatkan saya|再入荷
    到[货貨]通知|貨到通知|재입고 알림
    """,
    r"\W*(?:{})",
)

OUT_OF_STOCK = any_of(
    r"""
    out[ -]of[ -](?:stock|print)|sold[ -]?out|unavailable|discontinued|^sold$|(?:has|was) (?:been )?sold
    (?:not|no longer|n't) (?:currently )?(?:available|in stock|for sale)|no stock|^0 (?:in stock|available)
    (?:listing|auction|ad) (?:has|was) (?:ended|expired)|none (?:in stock|left)|on its way back|ausverkauft
    vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|vorrätig|auf lager|zur verfügung|erhältlich)|épuisée?
    rupture de stock|en rupture|indisponible|(?:non|pas|plus) (?:disponible|en stock)|hors stock|agotad[oa]
    sin (?:stock|existencias)|no (?:está )?disponible|fuera de stock|no hay (?:stock|existencias)|esgotado
    indisponível|não (?:está )?disponível|sem (?:estoque|stock)|fora de (?:estoque|stock)|esaurit[oa]
    non (?:è )?(?:più )?disponibile|uitverkocht
    niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar|verkrijgbaar)|niedostępn[ye]
    brak (?:w magazynie|towaru|na stanie|produktu)|wyprzedan[ey]|vyprodáno|vypredané|není skladem
    nie je (?:skladom|na sklade)|nedostupn[éýo]|rasprodano|ni na zalogi|n(?:ema|ije) na (?:stanju|zalihi)
    elfogyott|nincs (?:készleten|raktáron)|nem (?:elérhető|rendelhető)|stoc epuizat|indisponibil
    nu este [iî]n stoc|tükendi|stokta (?:yok|bulunmamaktadır)|išparduota|slutsåld|slut i lager
    tillfälligt slut|(?:ej|inte) i lager|utsolgt|udsolgt|ikke på lager|loppuunmyyty|loppu varastosta
    ei (?:varastossa|saatavilla)|εξαντλήθηκε|εξαντλημένο|μη διαθέσιμο|нет? (?:в наличии|на складе|в продаже)
    распродано?|снят с (?:продажи|производства)|товар закончился|^(?:товар |временно )*отсутствует
    нема[єе]? в наявності|изчерпан|няма наличност|не е наличен|在庫切れ|在庫なし|在庫がありません|売り?切れ
    完売|品切れ|販売終了|缺[货貨]|售[罄完]|无货|没有?货了?|沒有?貨了?|[库庫]存不足|已[卖賣][完光]|已下架|품절|入荷(?:待ち|予定|未定)|近日入荷|まもなく再?入荷
    [补補][货貨]中|即[将將](?:到|[补補])[货貨]|[无無][库庫]存|입고 ?예정|재고 ?없음|재고가 없|غير متوفر|نفد
    نفذ|سيتوفر|ناموجود|اتمام موجودی|אזל|חסר במלאי|hết hàng|hàng sắp về|สินค้าหมด|หมดสต็อก
    (?:stok|barang|persediaan) (?:\w+ ){0,2}(?:habis|kosong|yok|kalmadı)
    habis terjual|terjual habis|kehabisan stok|^habis
    stokta (?:\w+ )?(?:yok|kalmadı|bulunmuyor)|tükenmiştir|izpārdots|läbi müüdud|otsas|uppselt|esgotat
    exhaurit|slut på lager|^slut$|^loppu$|tilapäisesti loppu|розпродано|закінчився|недоступ\w+|nedostupn\w+
    razprodano|rasprodato|epuizat|in riassortimento|en réassort|réapprovisionnement|victime de son succès
    स्टॉक (?:में नहीं|ख़?त्म)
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
    в наличност|stok tersedia|^tersedia|ready stock|sandėlyje|noliktavā|laos$|มีสินค้า|在庫あり|有[货貨]|現貨
    재고 있음|متوفر|במלאי|còn hàng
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

# A clause with one of these and a word of NOT_YET, or with NOT just before it, says that there is no stock.
STOCK_WORD = any_of(
    r"""
    availab|(?:re)?sto[ck]|verfügbar|lieferbar|lager|vorrätig|erhältlich|dispon[ií]|existencias|estoque
    voorra+d|leverbaar|beschikbaar|verkrijgbaar|dostępn|magazyn|sprzedaży|(?:na)?sklad|dostup|készlet|raktár
    elérhető|kapható|varasto|saatav|tillgänglig|til[gj]+[æe]ngelig|διαθ[έε]σιμ|απόθεμα|налич|наявн|продаж
    склад|поступ|доступ|tersedia|zalih|zalog|stanju|sandėl|prekyboje|noliktav|pieejam|laos|saadaval|mevcut
    assortimento|magazzino|متوفر|متاح|موجود|[בל]מלאי|זמין|có hàng|उपलब्ध|स्टॉक
    """,
    WORD_STARTS,
)
NOT_YET = any_of(
    r"""
    on (?:the|its) way|unterwegs|in arrivo|oczekiwanie|weer (?:\w+ ){1,2}(?:vanaf|op \d+)
    (?<!order )(?<!ships )soon|shortly|will be back|awaiting|restocking
    expected(?! deliver| dispatch| to ship)|back in stock (?:on|in|by|from|\d+)|(?:due|be) (?:back )?in|bald
    demnächst|in kürze|wieder \w+ (?:ab|am|in)|bientôt|prochainement|réappro\w*|pronto(?! (?:per|para|a|all))
    pr[óo]xima?mente|volverá|en breve|em breve|brevemente|voltará|presto|a breve|prossimamente|tornerà
    binnenkort|spoedig|wkrótce|niebawem|niedługo|brzy|čoskoro|uskoro|kmalu|hamarosan|curând|snart|inom kort
    pian|tulossa|σύντομα|скоро|ожида\w+|незабаром|очіку\w+|очаква\w*|yakında|segera|greitai|netrukus|drīz\w*
    peagi|varsti|قريبا|به زودی|בקרוב|sắp|जल्द
    """,
    WHOLE_WORDS,
)
NOT = any_of(
    r"""
    not|\w+n[’']t|nicht|keine?|non|pas|não|niet|geen|nie|není|nejsou|nem|nincs|nu (?:este|mai|e)|inte|ikke|ei
    δεν|μη|не|нет|немає|няма|tidak|tiada|belum|nema|nije|nėra|nav|pole|غير|לא|אין|không|chưa
    """,
    r"(?<!\w)(?:{})(?: \w+){{0,2}} $",
)
DISPATCH = any_of(
    r"ship|dispatch|deliver|order|versand|liefer|bei ihnen|exp[ée]di|livr|env[ií]|spedi|verz[eo]nd"
)
# Before the words for being sold out, these say that it is not.
ALMOST = any_of(
    r"""
    almost|nearly|not|never|before it'?s|fast|bald|presque|bientôt|casi|quase|quasi|bijna|prawie|téměř|почти
    snart|nästan|næsten|nesten|hampir
    """,
    r"(?<!\w)(?:{}) $",
)
