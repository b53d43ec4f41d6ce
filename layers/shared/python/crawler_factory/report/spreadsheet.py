"""The inventory as CSV that a spreadsheet can open without running anything."""

import csv
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

COLUMNS = ("url", "category", "content_type", "confidence", "document", "found_by", "menu_label")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(rows: Iterable[Mapping[str, Any]], out: TextIO) -> None:
    # All quoted, so that a spreadsheet which splits at semicolons starts no cell inside one of ours.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in rows:
        flat = {**row, "found_by": " ".join(row["found_by"]), "menu_label": row.get("menu", {}).get("label")}
        writer.writerow([_inert(flat[column]) for column in COLUMNS])


def _inert(value: object) -> str:
    text = "" if value is None else str(value)
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
