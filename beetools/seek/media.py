"""Links to files that are no pages, which a rule takes only if it asks for their kind."""

import re

from beetools.rules.model import SeekerRule

_EXTENSIONS = """
    apng avif bmp eps gif heic ico jfif jpeg jpg png psd svg svgz tif tiff webp
    aac flac m4a mp3 oga ogg opus wav wma 3gp avi flv m3u8 m4v mkv mov mp4 mpeg mpg ogv swf webm wmv glb usdz
    css js mjs wasm eot otf ttf woff woff2
    7z apk bz2 deb dmg exe gz iso jar msi rar rpm tar tgz xz zip zst
    doc docx dwg dxf epub ics odp ods odt pdf ppt pptx rtf vcf xls xlsx
"""
MEDIA_EXTENSIONS = frozenset(_EXTENSIONS.split())

_PACKED_LISTS = (".xml.gz", ".txt.gz", ".rss.gz")


def is_unwanted_media(url: str, rule: SeekerRule) -> bool:
    address, mark, query = url.partition("?")
    stem, _, extension = address.rpartition(".")
    if extension.lower() not in MEDIA_EXTENSIONS or address.lower().endswith(_PACKED_LISTS):
        return False
    spelt_out = re.compile(rf"(?<![a-z0-9]){extension}(?![a-z0-9])", re.IGNORECASE)
    if rule.url and spelt_out.search(rule.url):
        return False
    # A regex like '\.jpe?g$' names the extension too: it fails on the same URL with another.
    disguised = f"{stem}.{re.sub('[A-Z]', 'Q', re.sub('[a-z]', 'q', extension))}{mark}{query}"
    return not rule.match or bool(rule.match.search(disguised) and not spelt_out.search(rule.match.pattern))
