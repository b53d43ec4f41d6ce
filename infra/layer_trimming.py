"""Takes out of a layer what no function uses, since Lambda allows 250 MB for all of a function's layers."""

import pickle
import shutil
from pathlib import Path

AWS_SERVICES = {"bedrock-runtime", "dynamodb", "s3", "secretsmanager", "sqs", "stepfunctions", "sts", "xray"}
"""botocore describes some 400."""
ALGOLIA_CLIENTS = {"http", "ingestion", "search"}
"""The client for search imports the other two."""
SOURCE_SUFFIXES = {".c", ".cpp", ".h", ".pyx"}
"""Some wheels ship what their extensions were compiled from."""
UNUSED_LOCALE_TABLES = {
    "compact_currency_formats",
    "compact_decimal_formats",
    "currency_names",
    "currency_names_plural",
    "date_fields",
    "languages",
    "meta_zones",
    "scripts",
    "territories",
    "time_zones",
    "unit_display_names",
    "unit_patterns",
}
"""Four fifths of Babel's data. We read only months, the order of a date and the decimal sign."""


def trim(packages: Path) -> None:
    _keep_only(AWS_SERVICES, packages / "botocore/data")
    _keep_only(ALGOLIA_CLIENTS, packages / "algoliasearch")
    for path in [each for each in packages.rglob("*") if each.suffix in SOURCE_SUFFIXES]:
        path.unlink()
    for locale in packages.glob("babel/locale-data/*.dat"):
        tables = pickle.loads(locale.read_bytes())
        used = {name: table for name, table in tables.items() if name not in UNUSED_LOCALE_TABLES}
        locale.write_bytes(pickle.dumps(used, protocol=4))


def _keep_only(names: set[str], parent: Path) -> None:
    for folder in parent.glob("*/"):
        if folder.name not in names:
            shutil.rmtree(folder)
