"""What a report looks for. It is data: `checklists.toml`, or a user's file in its place."""

import re
import tomllib
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints, ValidationError

from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.core.user_files import read_text

BUILT_IN = Path(__file__).with_name("checklists.toml")


def _as_compared(words: object) -> object:
    """Pasted text may have spaces that do not break, and accents apart from their letters."""
    return " ".join(unicodedata.normalize("NFC", words).lower().split()) if isinstance(words, str) else words


Words = Annotated[str, StringConstraints(min_length=1), BeforeValidator(_as_compared)]


class Item(Model):
    name: str = Field(min_length=1)
    slugs: list[Words] = Field(min_length=1)
    paths: list[Annotated[str, StringConstraints(pattern=r"^/\S+$")]] = Field(min_length=3, max_length=3)
    phrases: list[Words] = Field(min_length=1)

    @cached_property
    def wording(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, self.phrases))})s?(?!\w)", re.IGNORECASE)


class Checklists(Model):
    concepts: list[Item] = []
    documents: list[Item] = []

    @classmethod
    def read(cls, file: Path = BUILT_IN) -> Checklists:
        try:
            checklists = cls.model_validate(tomllib.loads(read_text(file)))
            if checklists.concepts or checklists.documents:
                return checklists
            why = "it has no [[concepts]] and no [[documents]]."
        except ValidationError as error:
            first = error.errors()[0]
            why = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        except ValueError as error:
            why = str(error)
        raise UsageError(f"Cannot use the checklists in {file}: {why}")
