"""A table of fields: a miner's, a nested field's, or a seeker's `context`."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from beetools.rules.model import NUMBER_TYPES, PLACEHOLDER, Field, Fields, Reading, Source
from beetools.rules.setting import Readers, Setting, read_each
from beetools.rules.spelling import unknown

TYPES = ("text", "price", "currency", "int", "float", "bool", "url", "html")


def _decimal(setting: Setting) -> str:
    return setting.text() if setting.text() in (",", ".") else setting.refuse('must be "," or "."')


SOURCE_READERS: Readers = {
    "css": lambda setting: setting.selector("css"),
    "xpath": lambda setting: setting.selector("xpath"),
    "attr": Setting.word,
    "js": Setting.word,
    "json": lambda setting: setting.selector("json"),
}
_READERS: Readers = {
    "value": Setting.data,
    "format": Setting.text,
    "regex": Setting.regex,
    "map": Setting.data_table,
    "type": lambda setting: setting.choice("type", TYPES),
    "decimal": _decimal,
    "minor_unit": lambda setting: setting.whole(0, 9),
    "all": Setting.flag,
}
FIELD_KEYS = (*SOURCE_READERS, "from", *_READERS, "each", "fields", "required", "default")


def read_each_source(setting: Setting) -> Source:
    """The value of `each`: a CSS selector, or a table of source keys."""
    if isinstance(setting.value, str):
        return Source(css=setting.selector("css"))
    if not isinstance(setting.value, dict):
        setting.expected('a CSS selector, or a table like { json = "products" }')
    source = read_source(setting, setting.table(SOURCE_READERS))
    return source or setting.refuse('needs "css", "xpath" or "json"')


def read_source(setting: Setting, table: Mapping[str, Setting]) -> Source | None:
    setting.at_most_one("css", "xpath")
    values = read_each(table, SOURCE_READERS)
    return Source(**values) if values else None


def read_fields(setting: Setting, outer_names: Collection[str], in_row: bool = False) -> Fields:
    """`format` may use `outer_names` too. In a row, a field with no source reads the row itself."""
    entries = setting.entries()
    for name, entry in entries.items():
        if not name or name.startswith("_"):
            entry.refuse('names that begin with "_" are kept for beetools; choose another')
    fields = {name: _field(entry, {*outer_names, *entries}, in_row) for name, entry in entries.items()}
    _refuse_circles(fields, entries, outer_names)
    return fields


def _field(setting: Setting, names: Collection[str], in_row: bool) -> Field:
    alternatives = setting.items() or setting.refuse("must not be empty")
    field = Field([_reading(alternative, names, in_row) for alternative in alternatives])
    for alternative in alternatives:
        table = alternative.table(FIELD_KEYS) if isinstance(alternative.value, dict) else {}
        field = replace(field, **read_each(table, {"required": Setting.flag, "default": Setting.data}))
    if field.required and field.default is not None:
        setting.refuse('a field with a "default" is never missing, so "required" does nothing; keep one')
    return field


def _reading(setting: Setting, names: Collection[str], in_row: bool) -> Reading:
    if isinstance(setting.value, str):
        return Reading(Source(css=setting.selector("css")))
    if not isinstance(setting.value, dict):
        setting.expected('a CSS selector, or a table like { css = ".price" } or { value = 1 }')
    table = setting.table(FIELD_KEYS)
    reading = Reading(read_source(setting, table) or Source(), **read_each(table, _READERS))
    if "from" in table:
        reading.from_url = bool(table["from"].choice("source", ["url"]))
    if "each" in table:
        reading.each = read_each_source(table["each"])
    if "fields" in table:
        reading.fields = read_fields(table["fields"], names, in_row=True)
    _check_combination(setting, table, reading, in_row)
    for name in _format_names(reading):
        if name not in names:
            table["format"].refuse(unknown("field", name, names))
    return reading


def _check_combination(setting: Setting, table: Collection[str], reading: Reading, in_row: bool) -> None:
    setting.at_most_one("css", "xpath", "from", "value", "format", "each")
    setting.at_most_one("attr", "from", "value", "format", "each")
    for key in ("js", "json", "regex", "map", "type"):
        setting.at_most_one("each", key)
    setting.needs("each", "fields")
    setting.needs("fields", "each")
    for key in ("decimal", "minor_unit"):
        if key in table and reading.type not in NUMBER_TYPES:
            setting.refuse(f'"{key}" needs type = "price", "float" or "int"')
    if not in_row:
        setting.needs("attr", "css", "xpath")
        if not {*SOURCE_READERS, "from", "value", "format", "each", "regex"} & {*table}:
            setting.refuse('says nothing of where the value is; add "css", "xpath", "json" or another source')


def _format_names(reading: Reading) -> list[str]:
    return [found[1] for found in PLACEHOLDER.finditer(reading.format or "") if found[1] is not None]


def _refuse_circles(fields: Fields, entries: Mapping[str, Setting], outer_names: Collection[str]) -> None:
    """A field may build on an outer value of its own name, as in url = { format = "{url}#reviews" }."""
    waiting = {
        name: {used for reading in field.readings for used in _format_names(reading)}
        - ({name} & {*outer_names})
        for name, field in fields.items()
    }
    while waiting:
        left = {name: used for name, used in waiting.items() if used & waiting.keys()}
        if len(left) == len(waiting):
            entries[next(iter(left))].refuse('its "format" depends on itself')
        waiting = left
