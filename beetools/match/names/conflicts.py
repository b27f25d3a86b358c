"""The rules that refuse a pair however alike its names are, and those that put it in doubt.

These are rules and not weights, as one differing word outweighs any number of equal ones.
"""

import math
import re
from itertools import pairwise, product

from beetools.match.names.attributes import pack_content
from beetools.match.names.features import NameComparison, are_siblings
from beetools.match.names.profile import Profile, accessory_kinds, is_unspaced
from beetools.match.names.vocabulary import ACCESSORIES, EDITIONS
from beetools.shop.words import folded

_ROUNDING = 0.055  # under one model number, 31.5 inches are sold as 32
_DISTINCTIVE = 0.6  # a shared model number of this strength outweighs the other numbers in the names
_LEAST_BALANCE = 0.5
_ARTICLE_NUMBER = re.compile(r"(\d[a-z]*){6}|\d{5}")


def conflict(pair: NameComparison) -> str | None:
    """The reason why they are two products, if there is one."""
    one, other = pair.mine, pair.theirs
    if one.item.gtins and other.item.gtins and set(one.item.gtins).isdisjoint(other.item.gtins):
        return "another GTIN"
    shares_code = pair.shares_mpn or pair.shared_code >= _DISTINCTIVE
    if kind := _differing_attribute(one, other, _ROUNDING if shares_code or pair.shares_digits else 0):
        return f"another {kind}"
    if not shares_code and _model_differs(pair):
        return "another model number"
    if not (pair.shares_mpn or pair.is_priced_alike) and (
        _is_accessory(one, other) or _is_accessory(other, one)
    ):
        return "a product and its accessory"
    return None


def doubt(pair: NameComparison) -> str | None:
    """The reason why a person should look, if there is one."""
    one, other = pair.mine, pair.theirs
    ours, theirs = (side.words for side in pair.sides)
    if pair.has_same_brand is False:
        return "another brand"
    if all(
        set(folded(side.item.variant).split()) & set(words) for side, words in ((one, ours), (other, theirs))
    ):
        return "another variant"
    if pair.shares_mpn:
        return None
    if _mpn_differs(one, other):
        return "another MPN"
    if _has_unexplained_suffix(pair):
        return "one model number has a suffix"
    if max(pair.shared_code, pair.extended_code) < _DISTINCTIVE:
        if (_is_multipack(one) != _is_multipack(other)) and not (
            pair.is_priced_alike or any(pair.lone_codes)
        ):
            return "only one is a multipack"
        if edition := _lone_edition(one, other, ours) or _lone_edition(other, one, theirs):
            return f'only one says "{edition}"'
        if one.accessories and other.accessories and set(one.accessories).isdisjoint(other.accessories):
            return "another kind of accessory"
    if _is_swap(pair):
        return f'"{" ".join(ours)}" against "{" ".join(theirs)}"'
    return None


def _has_unexplained_suffix(pair: NameComparison) -> bool:
    """As in WK2100 and WK2100X. Where a colour is named, the suffix is mostly that colour's."""
    codes = product(*pair.lone_codes)
    return (
        any(code.startswith(known) or known.startswith(code) for code, known in codes)
        and _is_all_else_equal(pair)
        and not pair.shared_code
        and not any(word.startswith("colour:") for word in pair.mine.words + pair.theirs.words)
    )


def _lone_edition(one: Profile, other: Profile, lacking: list[str]) -> str | None:
    """A word such as "Pro" right after the part of the name that both have."""
    if len(lacking) > 3 or EDITIONS.isdisjoint(lacking):
        return None
    lone = EDITIONS.intersection(lacking)
    return next(
        (word for before, word in pairwise(one.words) if word in lone and before in other.words), None
    )


def _is_swap(pair: NameComparison) -> bool:
    """Whether the names differ in just one word each, as olive oil and sunflower oil do."""
    brands = f"{pair.mine.brand} {pair.theirs.brand}".split()
    has_codes = pair.shared_code or pair.shares_digits or all(pair.lone_codes)
    return not has_codes and all(
        # In a script without spaces, that is a few pairs of characters.
        0 < len(side.words) <= (3 if is_unspaced(side.words[0]) else 1)
        and not side.numbers
        and all(word not in brands and pair.rarity.balance(word) >= _LEAST_BALANCE for word in side.words)
        for side in pair.sides
    )


def _differing_attribute(one: Profile, other: Profile, slack: float) -> str | None:
    """Each must state a value that the other lacks: a name that says less may mean the same."""
    ours, theirs = one.attributes - other.attributes, other.attributes - one.attributes
    our_kinds, their_kinds = ({word.partition(":")[0] for word in words} for words in (ours, theirs))
    if "condition" in our_kinds | their_kinds:
        return "condition"
    measures = _lone_quantities(one, other, slack) & _lone_quantities(other, one, slack)
    if measures:  # 40 x 2 g are 80 g
        contents = pack_content(one.quantities), pack_content(other.quantities)
        is_total = (contents[0]["count"] == 1) != (contents[1]["count"] == 1)
        measures -= {
            kind
            for kind, amount in contents[0].items()
            if is_total and math.isclose(amount, contents[1].get(kind, 0))
        }
    return min(our_kinds & their_kinds | measures, default=None)


def _lone_quantities(one: Profile, other: Profile, slack: float) -> set[str]:
    return {
        ours.kind
        for ours in one.quantities
        if not any(ours.agrees_with(theirs, slack) for theirs in other.quantities)
    }


def _is_multipack(profile: Profile) -> bool:
    return any(quantity.kind == "count" and quantity.amount > 1 for quantity in profile.quantities)


def _is_all_else_equal(pair: NameComparison) -> bool:
    """But for codes, numbers and attributes."""
    return not any(len(word) > 2 for side in pair.sides for word in side.words)


def _mpn_differs(one: Profile, other: Profile) -> bool:
    return bool(one.mpn and other.mpn) and not (one.mpn in other.squashed or other.mpn in one.squashed)


def _model_differs(pair: NameComparison) -> bool:
    one, other = pair.mine, pair.theirs
    if one.mpn and other.mpn:
        return _mpn_differs(one, other)
    codes = list(product(*pair.lone_codes))
    if pair.extended_code >= _DISTINCTIVE:
        return False
    if any(are_siblings(code, known) for code, known in codes):
        return True
    ours, theirs = pair.sides
    models = not pair.shared_code and any(
        not _ARTICLE_NUMBER.search(f"{code} {known}") for code, known in codes
    )
    if _is_all_else_equal(pair) and (models or (ours.numbers and theirs.numbers)):
        return True
    if bool(one.target) != bool(other.target):
        return False  # one's numbers may be those of what it fits
    return any(len(number) == len(known) for number in ours.numbers for known in theirs.numbers)


def _is_accessory(one: Profile, other: Profile) -> bool:
    """Whether `one` says that it is an accessory or is for the other, and the other says no such thing."""
    if other.accessories:
        return False
    head = {word for word in one.words if ":" not in word}.difference(one.target, [one.first, other.first])
    shares_head = not head.isdisjoint(other.words)
    if _has_own_number(one) and (shares_head or not one.target):
        return False
    if one.accessories:
        told = [*other.words, *other.item.description.lower().split()]
        return not any(ACCESSORIES.get(word) in one.accessories for word in told)
    is_for_it = not other.target and len(set(one.target).intersection(other.words)) > 1
    return is_for_it and not shares_head and bool(head or one.first not in other.words)


def _has_own_number(accessory: Profile) -> bool:
    """A long code at the end is its own in "Brio car mount CM-200", but not in "Case Brio X2000"."""
    return not accessory_kinds(accessory.first) and any(
        len(code) > 4 and code != accessory.mpn and accessory.squashed.endswith(code)
        for code in accessory.codes
    )
