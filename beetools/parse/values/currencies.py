"""Currency signs and words, and their ISO 4217 codes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

_CODE_LIST = """
AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF
CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD
HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL
LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR
PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY
TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG
"""
CODES = frozenset(_CODE_LIST.split())
NO_DECIMALS = frozenset({"CLP", "HUF", "IDR", "ISK", "JPY", "KRW", "PYG", "TWD", "VND"})  # as shops price
THREE_DECIMALS = frozenset({"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"})

# Codes that are also words or names count only beside a number, or alone.
_WORD_CODES = frozenset({"ALL", "AMD", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "SOS", "TOP", "TRY"})

# In lower case. A sign listed under "" is money, but does not say whose.
_SPELLINGS = {
    "": "kr kr. kronor kroner ريال ریال ﷼ دينار تومان dinar pesos fcfa cfa сом",
    "AED": "د.إ درهم dhs aed",
    "AMD": "֏ դր",
    "ARS": "ar$",
    "AUD": "a$ au$ aud",
    "AZN": "₼ ман.",
    "BDT": "৳ tk",
    "BGN": "лв",
    "BHD": "د.ب bd",
    "BRL": "r$ reais",
    "BYN": "б.р. byn",
    "CAD": "c$ ca$ can$ cdn$ cad",
    "CHF": "sfr fr. chf",
    "CLP": "cl$",
    "CNY": "元 cn¥ rmb",
    "COP": "col$",
    "CRC": "₡",
    "CZK": "kč czk",
    "DKK": "dkk dkr",
    "DOP": "rd$",
    "EGP": "ج.م جنيه e£",
    "EUR": "€ eur euro euros евро",
    "GBP": "£ ￡ gbp",
    "GEL": "₾",
    "GHS": "₵ gh₵",
    "HKD": "hk$",
    "HRK": "kn",
    "HUF": "Ft",
    "IDR": "rp",
    "ILS": '₪ ש"ח ש״ח nis',
    "INR": "₹ ₨ rs inr rupees",
    "IQD": "د.ع",
    "JOD": "د.أ د.ا jd",
    "JPY": "¥ ￥ 円 yen",
    "KES": "ksh kshs",
    "KHR": "៛",
    "KRW": "₩ ￦ 원",
    "KWD": "د.ك kd",
    "KZT": "₸ тг тңг тенге",
    "LAK": "₭",
    "LYD": "د.ل",
    "MAD": "د.م dh",
    "MKD": "ден",
    "MNT": "₮",
    "MXN": "mx$",
    "MYR": "rm",
    "NGN": "₦",
    "NOK": "nok nkr",
    "NZD": "nz$ nzd",
    "OMR": "ر.ع",
    "PEN": "s/ s/.",
    "PHP": "₱",
    "PLN": "zł zl pln",
    "PYG": "₲",
    "QAR": "ر.ق qr",
    "RON": "lei ron",
    "RSD": "дин din. rsd",
    "RUB": "₽ руб рублей рубля рубль р rur rub",
    "SAR": "ر.س sr",
    "SEK": "sek",
    "SGD": "s$ sg$",
    "THB": "฿ บาท",
    "TND": "د.ت dt",
    "TRY": "₺ tl",
    "TWD": "nt$",
    "UAH": "₴ грн uah",
    "USD": "$ ＄ ¢ ￠ us$ u$s usd dollar dollars",
    "UZS": "сум so'm",
    "VND": "₫ đ vnđ vnd",
    "ZAR": "R",
}
_SIGNS = {sign: code for code, signs in _SPELLINGS.items() for sign in signs.split()}
_LETTERS = re.compile("[a-z]+")
_ASCII_SIGNS = frozenset(_LETTERS.findall(" ".join([*_SIGNS, *CODES]).lower()))
_PENCE = re.compile(r"(?i:(?:now|only|just|from|was|price):? )*\d\d?(?:\.\d)?(?:p| pence)(?: each)?")
_DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+|\d+)(?:[.,]\d+)*"
_MAGNITUDE = r"(?i:mi[ol]\w*|mln|tys|млн|тыс|triệu|tỷ|bin|ล้าน)|[万萬만億亿억千천]"
_NUMBER_AFTER = re.compile(rf"[ .]*(?:\+|-?,|-\.)?{_DIGITS}")
_NUMBER_BEFORE = re.compile(rf"{_DIGITS}(?: ?(?:{_MAGNITUDE}))?[ ,.–:-]*$")
_CASED = frozenset({"Ft", "R"})  # "ft" is feet

_LATIN_AMERICA = "419"  # as in the language tag es-419; there "$" may be any of many pesos
_COUNTRY_OF_LANGUAGE = {"sv": "se", "da": "dk", "nb": "no", "nn": "no", "no": "no", "is": "is", "zh": "cn"}
_COUNTRY_OF_LANGUAGE["es"] = _LATIN_AMERICA

# What a shared sign means in a country.
_LOCAL = {
    "$": {"au": "AUD", "ca": "CAD", "nz": "NZD", "sg": "SGD", "hk": "HKD", "mx": "MXN", "ar": "ARS"}
    | {"cl": "CLP", "co": "COP", "tw": "TWD", "uy": "UYU", _LATIN_AMERICA: ""},
    "kr": {"se": "SEK", "no": "NOK", "dk": "DKK", "is": "ISK"},
    "¢": {"ca": "CAD", "cr": "CRC", "gh": "GHS"},
    "¥": {"cn": "CNY", "hk": "CNY", "tw": "CNY", "jp": "JPY"},
    "元": {"tw": "TWD", "hk": "HKD"},
    "rs": {"pk": "PKR", "lk": "LKR", "np": "NPR", "mu": "MUR"},
    "lei": {"md": "MDL"},
    "руб": {"by": "BYN"},
    "р": {"by": "BYN"},
    "ريال": {"sa": "SAR", "qa": "QAR", "om": "OMR", "ir": "IRR"},
    "ریال": {"sa": "SAR", "ir": "IRR"},
    "درهم": {"ma": "MAD"},
}


def share_a_sign(code: str, other: str) -> bool:
    """Are two currencies written with one sign, as the yen and the yuan are?"""
    return any({code, other} <= {_SIGNS.get(sign), *local.values()} for sign, local in _LOCAL.items())


def meanings_of(amount: str) -> dict[str, str]:
    """The currencies that an amount's sign may mean, by country. Empty if the amount leaves no doubt."""
    signs = [sign[0].lower().rstrip(".") for sign in _signs_in(unicodedata.normalize("NFKC", amount))]
    if not signs or any(sign not in _LOCAL for sign in signs) or {"¥", "元"} <= {*signs}:
        return {}
    return {"": _SIGNS[signs[0]], **_LOCAL[signs[0]]}


def country_of(url: str, locale: str = "") -> str | None:
    """Whose dollars or crowns a bare sign means: the national domain's, else those of `locale` ("en-AU")."""
    found = re.match(r"(?i)\w+://[^/?#]*?(\.com)?\.([a-z]{2})(?::\d+)?(?:[/?#]|$)", url)
    if found and (found[1] or found[2].lower() not in ("co", "io", "eu", "me", "tv")):  # sold worldwide
        return found[2].lower()
    language, _, region = locale.lower().replace("_", "-").partition("-")
    return region if len(region) == 2 else _COUNTRY_OF_LANGUAGE.get(language)


@cache
def sign_pattern() -> re.Pattern[str]:
    """Matches any currency sign, word or code, but not inside a longer word."""
    signs = sorted(_SIGNS.keys() - _CASED, key=len, reverse=True)
    letter = "[a-zà-žа-я]"
    words = "|".join(re.escape(s) for s in signs if re.search(letter, s))
    symbols = "|".join(re.escape(s) for s in signs if not re.search(letter, s))
    codes = r"(?-i:[A-Z]{3}|Ft|R(?= ?\d))"
    return re.compile(
        rf"(?<!{letter})(?:{words}|{codes})(?!(?<={letter}){letter})|{symbols}", flags=re.IGNORECASE
    )


def is_sign(found: str) -> bool:
    """Whether a match of `sign_pattern` is money: it also matches any three capitals."""
    return found in CODES or found in _CASED or found.lower() in _SIGNS


def has_sign(text: str) -> bool:
    return any(_signs_in(text))


def _signs_in(text: str) -> Iterator[re.Match[str]]:
    if text.isascii() and "$" not in text and _ASCII_SIGNS.isdisjoint(_LETTERS.findall(text.lower())):
        return iter(())  # most texts end here, and much sooner
    return (sign for sign in sign_pattern().finditer(text) if is_sign(sign[0]) and not _is_in_a_code(sign))


def _is_in_a_code(sign: re.Match[str]) -> bool:
    """Are its letters part of a token that mixes letters and digits, as "bd" is of "bd5e01ff"?"""
    if not (sign[0].isascii() and sign[0].isalpha()):
        return False
    before, after = (
        sign.string[max(sign.start() - 20, 0) : sign.start()],
        sign.string[sign.end() : sign.end() + 20],
    )
    is_between_digits = before[-1:].isdigit() and after[:1].isdigit()
    return is_between_digits or bool(
        re.match(r"\d+[a-zA-Z]|0\d", after) or re.search(r"[a-wyzA-Z]\d+$", before)
    )


def has_amount(text: str) -> bool:
    return amount_span(text) is not None


def amount_span(text: str) -> tuple[int, int] | None:
    """Where the first number stands with a currency beside it, and not inside a code or a name."""
    if _PENCE.fullmatch(text):
        return 0, len(text)
    for sign in _signs_in(text):
        if sign[0] in _WORD_CODES and len(text) > 20:
            continue
        if number := _NUMBER_AFTER.match(text, sign.end()):
            return sign.start(), number.end()
        number = _NUMBER_BEFORE.search(text, max(0, sign.start() - 30), sign.start())
        if number and not (sign[0].isalpha() and re.search(r"[A-Z]\d+\W*$", text[: sign.start()][-14:])):
            return number.start(), sign.end()
    return None


def read_currency(text: str, country: str | None = None) -> str | None:
    """The ISO 4217 code of the currency in `text`.

    `country` ("au", "se") settles signs that several share. Without it "$" is USD and "kr" is unknown.
    """
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if text.upper() in CODES:
        return text.upper()
    matches = [match for match in sign_pattern().finditer(text) if _is_meant(match)]
    if not matches:
        return "GBP" if _PENCE.fullmatch(text) else None
    first = next((match for match in matches if _touches_number(match)), matches[0])
    if first[0] == "¥" and "元" in text:
        return "CNY"
    if first[0].lower() in _LOCAL:  # "$20 CAD"
        near = (m[0] for m in matches if m[0] in CODES and abs(m.start() - first.start()) < 16)
        if (code := next(near, None)) and (first[0] != "$" or code in ("USD", *_LOCAL["$"].values())):
            return code
    return _code_of(first[0], country)


def _is_meant(match: re.Match[str]) -> bool:
    found = match[0]
    is_doubtful = found in _WORD_CODES or (len(found) <= 2 and found.isascii() and found.isalpha())
    return is_sign(found) and (not is_doubtful or _touches_number(match) or match.string.strip(".") == found)


def _touches_number(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 4) : match.start()].rstrip(" ,-")
    after = match.string[match.end() : match.end() + 4].lstrip(" .$")
    return before[-1:].isdigit() or after[:1].isdigit()


def _code_of(sign: str, country: str | None) -> str | None:
    if sign in CODES:
        return sign
    local = _LOCAL.get(sign.lower().rstrip("."), {}).get(country or "")
    return (_SIGNS.get(sign) or _SIGNS.get(sign.lower()) if local is None else local) or None
