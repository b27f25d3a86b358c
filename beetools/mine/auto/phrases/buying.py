"""Words on buttons and in the buy form."""

from beetools.parse.values.phrases import WORD_STARTS, any_of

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

CART = any_of(
    r"""
    cart|basket|bag|trolley|korb|wagen|panier|carr|cesta|sacola|winkel|ko[sš][zíaá]|co[sș]|sepet|korg|kurv|kori
    καλάθι|корзин|кошик|カート|かご|[购購]物|장바구니|keranjang|giỏ|سلة|סל
    """
)

# What a service's landing page has in place of a buy button.
ENQUIRY = any_of(
    r"""
    (?:get|request|ask for) (?:a |an |your )?(?:free |instant )?(?:quote|estimate|demo|consultation|call)
    (?:book|schedule) (?:now|online|an? |your )|(?:start |try )(?:\w+ ){0,2}(?:free|trial)|get started
    contact (?:us|sales)|get in touch|call (?:us|now)|talk to |sign up|apply now|enquire|hire us
    (?:jetzt )?(?:termin|angebot|beratung|kostenlos) \w+n$|(?:jetzt |unverbindlich )+anfragen|kontakt aufn
    (?:demande[rz]|obtenir|obtenez) (?:un|votre) devis|devis gratuit|(?:prendre|prenez) rendez|contactez
    (?:pid[ea]|pedir|solicita\w?) (?:\w+ )?(?:presupuesto|cita|orçamento)|contáctanos|prueba gratis
    richiedi (?:un )?preventivo|prenota|contattaci|offerte aanvragen|maak een afspraak|umów|zamów wycenę
    оставить заявку|записаться|заказать звонок|お問い?合わ?せ|無料(?:相談|見積)
    """,
    r"\W*(?:{})",
)

# The entry in a menu of options that chooses none.
NO_CHOICE = any_of(
    r"""
    (?:please )?(?:select|choose|pick)\b|make a selection|bitte\b|(?:\w+ )?(?:aus)?wählen|wähle|veuillez
    choisi[rs]|sélectionne|selecc?ion[ae]|elige|elija|elegir|escolh|scegli|seleziona|kies\b|selecteer
    maak (?:een|uw|je) keuze|wybierz|vyber|zvol|válassz|alege|välj|vælg|velg|valitse|(?:\w+ )?seçin|lütfen
    επιλέξτε|выбер|выбрать|[ов]и?бер[іе]|избер|.*選択|请选择|請選擇|.*선택|pilih|chọn|اختر|בחר|กรุณาเลือก
    """,
    r"\W*(?:{}|$)",
)

# Names and labels of the form fields that choose no variant.
NOT_AN_OPTION = any_of(
    r"""
    qty|quant|cantidad|menge|anzahl|aantal|antal|ilo[sś][cć]|adet|колич|数量|amount$|sort(?!e)|order_?by|limit
    country|currenc|locale|province|zone|rating|review|stars?\b|vote|bewertung|shipping|deliver|versand|liefer
    livraison|env[ií]o|store|location|pick.?up|selling.?plan|subscri|frequenc|interval|purchase|payment|wishl
    search|tabs?\b|slide|carousel|gallery|thumb|accordion|registry
    audio|player|manufacturer
    """,
    WORD_STARTS,
)
SURCHARGE = any_of(
    r"\+|add|plus|extra|zzgl\.?|aufpreis|supplément|suplemento|meerprijs|dopłata|příplatek", r"(?:{}):? ?$"
)
