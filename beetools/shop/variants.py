"""Tells which of a product's variants is which, also after one has gained a SKU or another name."""

from collections import Counter, defaultdict
from collections.abc import Callable

from beetools.core import json_text
from beetools.core.records import Record
from beetools.shop.fields import field_names, text_of


def variant_records(product: Record) -> list[Record]:
    """The product's variants. A user's own miner may have put anything under that name."""
    listed = product.get("variants")
    return [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []


def _own_name(variant: Record) -> str:
    return text_of(variant.get(field_names(tuple(variant)).name) or variant.get("variant"))


def _sku(variant: Record) -> str:
    return text_of(variant.get("sku"))


def variant_name(variant: Record) -> str:
    return _own_name(variant) or _sku(variant)


def variant_ids(variants: list[Record]) -> list[str]:
    """An id for each variant that outlasts their order: the SKU if each has its own, else the name.

    It is empty for variants that cannot be told apart.
    """
    skus, names = [*map(_sku, variants)], [*map(variant_name, variants)]
    for ids in ([skus] if all(skus) else []) + [names]:
        if len(set(ids)) == len(ids):
            return ids
    ids = [f"{sku} {name}".strip() for sku, name in zip(skus, names, strict=True)]
    counts = Counter(ids)
    return [each if counts[each] == 1 else "" for each in ids]


# What shows two variants to be one, the surest first, and whether several variants may share it.
_MARKS: tuple[tuple[Callable[[Record], str], bool], ...] = (
    (json_text.to_text, True),
    (lambda variant: f"{_sku(variant)}|{_own_name(variant)}", True),
    (_sku, False),
    (lambda variant: text_of(variant.get("gtin")), False),
    (_own_name, False),
)


def paired(old: list[Record], new: list[Record]) -> dict[int, int]:
    """For each old variant that is still there, by its position, its position among the new ones."""
    pairs: dict[int, int] = {}
    for mark_of, may_be_shared in _MARKS:
        rivals: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (variants, taken) in enumerate(((old, set(pairs)), (new, set(pairs.values())))):
            for at, variant in enumerate(variants):
                if at not in taken and (mark := mark_of(variant)):
                    rivals[mark][side].append(at)
        for before, after in rivals.values():
            if may_be_shared or len(before) == len(after) == 1:
                pairs.update(zip(before, after, strict=False))
    return pairs


def successors(before: Record, after: Record) -> dict[str, str]:
    """The new id of each variant whose id differs between two versions of a product."""
    old, new = variant_records(before), variant_records(after)
    old_ids, new_ids = variant_ids(old), variant_ids(new)
    ids = ((old_ids[at], new_ids[now]) for at, now in paired(old, new).items() if old_ids != new_ids)
    return {was: now for was, now in ids if was and now and was != now}
