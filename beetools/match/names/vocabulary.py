"""The words for colours, sizes, units, counts and accessories, in the languages of Europe and East Asia.

"rot/e/er" stands for rot, rote and roter, and "negr-o/a" for negro and negra.
"""

from beetools.shop.words import folded


def _forms(text: str) -> list[str]:
    forms = []
    for entry in folded(text).split():
        first, *endings = entry.split("/")
        forms += [first.replace("-", ""), *(first.partition("-")[0] + ending for ending in endings)]
    return forms


def _meanings(words: dict[str, str]) -> dict[str, str]:
    return {form: meaning for meaning, text in words.items() for form in _forms(text)}


_COLOURS = {
    "black": "black blk schwarz/e/er/es noir/e/s/es negr-o/a/os/as ner-o/a/i/e pret-o/a zwart/e svart/a"
    " czarn-y/a/e čern-ý/á/é musta черн-ый/ая/ое 黑色 黒 ブラック 블랙",
    "white": "white wht weiß/e/er/es blanc/he/s/hes/o/a/os/as bianc-o/a/hi/he branc-o/a wit/te vit/t hvid/t"
    " hvit biał-y/a/e bíl-ý/á/é valkoinen бел-ый/ая/ое 白色 白 ホワイト 화이트",
    "red": "red rot/e/er/es rouge/s roj-o/a/os/as ross-o/a/i/e vermelh-o/a rood rode röd czerwon-y/a/e"
    " červen-ý/á/é punainen красн-ый/ая/ое 红色 紅色 赤 レッド 레드",
    "blue": "blue blau/e/er/es bleu/e/s/es azul/es blu azzurr-o/a blauw/e blå niebiesk-i/a/ie modr-ý/á/é"
    " sininen син-ий/яя/ее 蓝色 藍色 青 ブルー 블루",
    "green": "green grün/e/er/es gruen vert/e/s/es verde/s verdi groen/e grön zielon-y/a/e zelen-ý/á/é"
    " vihreä зелен-ый/ая/ое 绿色 緑 グリーン 그린",
    "yellow": "yellow gelb/e/er/es jaune/s amarill-o/a giall-o/a amarel-o/a geel gele gul żółt-y/a/e"
    " žlut-ý/á/é keltainen желт-ый/ая/ое 黄色 イエロー",
    "grey": "grey gray grau/e/er/es gris/e/es grigi-o/a cinza cinzento grijs grijze grå szar-y/a/e"
    " šed-ý/á/é harmaa сер-ый/ая/ое anthracite anthrazit charcoal 灰色 グレー",
    "brown": "brown braun/e/er/es marron/e brun/e castanho marrom bruin/e brązow-y/a/e hněd-ý/á/é"
    " 棕色 ブラウン",
    "pink": "pink rosa rose roze różow-y/a/e růžov-ý/á/é розов-ый/ая/ое 粉色 粉红色 ピンク 핑크",
    "purple": "purple violet/t/te/a lila/s viola morad-o/a rox-o/a paars/e fioletow-y/a/e 紫色 パープル",
    "orange": "orange naranja arancione laranja oranje pomarańczow-y/a/e oranžov-ý/á/é 橙色 オレンジ",
    "silver": "silver silber/n argent/é/o plata platead-o/a prata zilver sølv srebrn-y/a/e"
    " 银色 シルバー 실버",
    "gold": "gold/en doré/e dorad-o/a oro dourad-o/a goud guld złot-y/a/e 金色 ゴールド",
    "beige": "beige beżow-y/a/e bege ベージュ",
    "navy": "navy marineblau granatow-y/a/e ネイビー",
    "turquoise": "turquoise türkis turquesa turchese",
    "cyan": "cyan cian ciano",
    "magenta": "magenta",
}
_SHADES = {
    "dark": "dark dunkel foncé/e oscur-o/a scur-o/a escur-o/a donker",
    "pale": "hell clair/e claro chiaro",
}
_SIZES = {
    "xxs": "xxs 2xs",
    "xs": "xs xsmall",
    "s": "small klein/e/er/es petit/e pequeñ-o/a piccol-o/a",
    "m": "medium mittel moyen/ne median-o/a",
    "l": "large groß/e/er/es grand/e groot",
    "xl": "xl xlarge",
    "xxl": "xxl 2xl xxlarge",
    "xxxl": "xxxl 3xl",
    "4xl": "xxxxl 4xl",
    "5xl": "5xl",
}
_WEARERS = {
    "men": "men/s herren homme/s hombre/s uomo homem heren męsk-i/a/ie メンズ 男士 男款",
    "women": "women/s ladies damen femme/s mujer/es donna mulher dames damsk-i/a/ie レディース 女士 女款",
}
_USED = (
    "used preowned refurbished refurb renewed reconditioned generalüberholt gebraucht"
    " reconditionné/e reacondicionad-o/a"
)

# Each word's kind of attribute, and its value.
ATTRIBUTES: dict[str, tuple[str, str]] = {
    form: (kind, value)
    for kind, words in {
        "colour": _COLOURS,
        "shade": _SHADES,
        "size": _SIZES,
        "wearer": _WEARERS,
        "condition": {"used": f"{_USED} ricondizionat-o/a 中古 二手"},
    }.items()
    for form, value in _meanings(words).items()
}

_UNITS: dict[str, dict[float, str]] = {
    "volume": {
        1: "ml millilit-er/re/ers/res cc cm3 мл μλ מל مل มล 毫升",
        10: "cl",
        100: "dl",
        1000: "l lt ltr lit-er/re/ers/res/ro/ros/ri/r/ry lts ltrs л λτ ליטר לטר ل لتر ลิตร 升 リットル",
        29.5735: "floz",
        946.353: "qt quart/s",
        3785.41: "gal gallon/s",
    },
    "weight": {
        1e-6: "mcg µg ug мкг",
        0.001: "mg мг",
        1: (
            "g gr grs gm gms grm gram/s/m/me/mes/o/os/a/as/mi г гр грамм γρ ג גר גרם غ غم جم جرام"
            " กรัม 克 グラム"
        ),
        1000: "kg kilo/s/gram/grams/gramm kgs кг κιλ/α/ο קג קילו كغ كجم 千克 公斤",
        28.3495: "oz ounce/s",
        453.592: "lb/s pound/s",
    },
    "length": {
        1: "mm мм 毫米",
        10: "cm см 厘米",
        1000: "m met-er/re/ers/res/ro/ros/ri м 米",
        25.4: "\" '' ' inch/es zoll pouce/s pulgadas pollici cali 英寸 インチ",
        304.8: "ft foot feet",
    },
    "capacity": {1: "mb", 1000: "gb go гб", 1_000_000: "tb тб"},
    "power": {1: "w watt/s вт", 1000: "kw"},
    "voltage": {1: "v volt/s"},
    "charge": {1: "mah", 1000: "ah"},
    "frequency": {1: "hz", 1e6: "mhz", 1e9: "ghz"},
    "dose": {1: "iu ui ie ме"},
    "resolution": {1: "mp megapixel/s"},
    "count": {
        1: "pack/s pk pc/s piece/s ct count er erpack erset stück st stk teilig tlg pièces unités ud/s"
        " un und unid unidad/es/e kom kos buc adet db бр τεμ יח יחידות comprimido/s cpr caps"
        " cápsula tab tbl табл капс"
        " piezas pezzi pz stuks szt sztuk/i ks kpl шт 個 个 本 枚 包 支 片 只 节 개"
        " capsules kapseln cápsulas tablets tabletten tabs comprimés rolls rollen sheets blatt bags beutel"
    },
}
# Each unit's kind of quantity, and its worth in the smallest usual unit of that kind.
UNITS: dict[str, tuple[str, float]] = {
    form: (kind, worth)
    for kind, units in _UNITS.items()
    for worth, text in units.items()
    for form in _forms(text)
}
PACKS = _forms("pack/age set box case lot paquet boîte paquete caja juego confezione pacco zestaw doos")
SIZE_LABELS = _forms("size sz größe groesse gr taille pointure talla taglia tamanho maat storlek str rozmiar")
SIZE_LABELS += _forms("velikost koko размер eu サイズ 尺码")

# The words that mark a model's bigger or smaller sibling.
EDITIONS = frozenset(_forms("pro max plus mini lite ultra air slim se"))

ACCESSORIES = _meanings(
    {
        "case": "case/s cover/s sleeve pouch bag skin holster hülle tasche etui coque housse funda carcasa"
        " custodia capa hoes/je pokrowiec чехол ケース カバー 壳 保护套 케이스",
        "protector": "protector/s folie schutzglas panzerglas pellicola フィルム 膜",
        "power": "charger/s adapt-er/or/ers/ateur/ador ladegerät netzteil chargeur cargador caricatore"
        " caricabatterie oplader ładowarka 充電器 充电器 battery batteries akku batteri-e/en/a bateria",
        "cable": "cable/s cord kabel cavo cabo ケーブル 数据线",
        "holder": "mount holder stand bracket dock cradle halter/ung ständer support/o soporte houder uchwyt",
        "strap": "strap armband correa cinturino",
        "part": "filter/s filtre/s filtr-o/os/i refill/s nachfüllpack recharge/s recambio/s ricambi/o"
        " replacement spare ersatz/teil lid deckel couvercle cartridge/s toner ink patrone/n cartouche/s"
        " cartucho/s cartuccia descaler entkalker warranty",
    }
)
# Those that German and Dutch put at the end of a longer word.
COMPOUND_HEADS = _forms(
    "hülle tasche folie ladegerät netzteil kabel halter/ung ständer armband filter deckel hoes/je"
)
FOR = frozenset(
    _forms("for für fuer pour para per voor för til/l dla для fits compatible kompatibel passend")
)
WITH = frozenset(_forms("with w mit avec con com met med incl inkl including includes and und et"))
FILLERS = FOR | WITH | frozenset(_forms("the a an of by in on to de du des la le les el di da der die das"))
NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8"}
