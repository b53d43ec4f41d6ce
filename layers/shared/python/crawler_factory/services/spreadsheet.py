"""The inventory as CSV that a spreadsheet can open without running anything."""

from collections.abc import Iterable, Iterator

from crawler_factory.services.url_rows import Label, UrlRows

COLUMNS = ("url", "category", "content_type", "confidence", "document", "found_by", "menu_label")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_csv(rows: UrlRows) -> Iterator[str]:
    yield f"\ufeff{_cells(COLUMNS)}\n"  # Without the mark, Excel does not read it as UTF-8.
    yield from rows.text('"', _after_url)


def _after_url(label: Label) -> str:
    facts = label.category, label.content_type, label.confidence, label.document
    return '",' + _cells([*facts, " ".join(label.found_by), label.menu and label.menu.label])


def _cells(values: Iterable[object]) -> str:
    # All quoted, so that a spreadsheet which splits at semicolons starts no cell inside one of ours.
    return ",".join('"' + _inert(value).replace('"', '""') + '"' for value in values)


def _inert(value: object) -> str:
    text = "" if value is None else str(value)
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
