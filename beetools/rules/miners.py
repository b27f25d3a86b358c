"""The [miner.NAME] tables."""

from collections.abc import Collection

from beetools.rules.fields import read_each_source, read_fields
from beetools.rules.model import Miner
from beetools.rules.plugin_files import PLUGIN_KEYS, read_plugin
from beetools.rules.setting import Readers, Setting, read_each
from beetools.shop.fields import STANDARD_FIELDS

_READERS: Readers = {
    "each": read_each_source,
    "merge": Setting.flag,
    "auto": Setting.flag,
    "tiles": Setting.flag,
}
MINER_KEYS = ("fields", "key", "explode", "watch", *_READERS, *PLUGIN_KEYS)


def read_miner(setting: Setting, context_names: Collection[str]) -> Miner:
    table = setting.table(MINER_KEYS)
    miner = Miner(**read_each(table, _READERS), plugin=read_plugin(table))
    names = {"url", *context_names, *(STANDARD_FIELDS if miner.auto or miner.tiles else ())}
    if "fields" in table:
        miner.fields = read_fields(table["fields"], names, in_row=bool(miner.each or miner.tiles))
    _check_combination(setting, miner)
    if "explode" in table:
        miner.explode = _field_name(table["explode"], miner, _nested_fields(miner))
    names |= {*miner.fields, *_exploded_names(miner)}
    if "key" in table:
        miner.key = _field_names(table["key"], miner, names) or table["key"].refuse("must name a field")
    if "watch" in table:
        miner.watch = _field_names(table["watch"], miner, names)
    return miner


def _check_combination(setting: Setting, miner: Miner) -> None:
    setting.at_most_one("class_name", "fields")
    setting.at_most_one("class_name", "each")
    if miner.auto and (miner.each or miner.plugin):
        other = "each" if miner.each else "class_name"
        setting.refuse(f'"auto" reads the one main product of a page, so it does not go with "{other}"')
    if miner.tiles and (miner.auto or miner.each or miner.plugin or "explode" in setting.value):
        setting.refuse(
            '"tiles" finds its own rows, so it does not go with "auto", "each", "explode" or "class_name"'
        )
    if not (miner.fields or miner.auto or miner.tiles or miner.plugin):
        setting.refuse('has nothing to read; add "fields", auto = true or "class_name"')


def _nested_fields(miner: Miner) -> list[str]:
    """Those that can hold rows: by `each`, or as they come in JSON."""
    nested = [
        name
        for name, field in miner.fields.items()
        if any(reading.each or reading.source.json or reading.source.js for reading in field.readings)
    ]
    return [*nested, "variants"] if miner.auto else nested


def _exploded_names(miner: Miner) -> list[str]:
    field = miner.fields.get(miner.explode or "")
    return [name for reading in field.readings for name in reading.fields] if field else []


def _field_names(setting: Setting, miner: Miner, names: Collection[str]) -> list[str]:
    has_rows_of_unknown_shape = miner.explode and not _exploded_names(miner)
    items = setting.items()
    return [item.word() if has_rows_of_unknown_shape else _field_name(item, miner, names) for item in items]


def _field_name(setting: Setting, miner: Miner, names: Collection[str]) -> str:
    """Only running a plug-in shows its fields."""
    if miner.plugin:
        return setting.word()
    if setting.text() in miner.fields and setting.text() not in names:
        setting.refuse(f'"{setting.text()}" holds no rows; give it "each" and "fields"')
    return setting.choice("field", names)
