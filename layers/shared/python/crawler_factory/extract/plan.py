"""What an extractor does, as data. `render` turns it into JavaScript."""

from typing import Literal

from pydantic import Field

from crawler_factory.content import FieldName, RecordField
from crawler_factory.core.model import Model

LanguageFallback = Literal["path", "content-language", "text"]

TEXT_PLAN = ("roots", "drop", "repeated", "reads_noscript")
"""The parts of a plan that say what the text is."""


class Conventions(Model):
    """How a site writes dates and prices in one language. What is unknown is None, and is not guessed."""

    months: str | None = None
    """The twelve, parted by spaces. One month's several names are parted by |."""
    day_first: bool | None = None
    era: int | None = None
    """How many years its calendar is ahead."""
    decimal: Literal[".", ","] | None = None
    decimals: int | None = None
    """Of its currency, if they are not two."""
    zero: str | None = None
    """The first of its own digits."""


class OwnText(Model):
    """What a person has said of the text. It comes before what was learnt."""

    root: str | None = None
    drop: list[str] = []


class LinkRanks(Model):
    """From 0 to 10."""

    usual: int = 2
    pages: dict[str, int] = {}
    """By path, those that are higher."""


class Skips(Model):
    """The pages that add nothing, as an extractor can tell them from one page alone."""

    untranslated: list[tuple[str, str]] = []
    """A translation's folder, and the language of the originals that stand in for its missing pages."""
    kept: list[str] = []
    """The paths in those folders that are in that language, and yet no copies."""
    not_found: list[tuple[str, str]] = []
    """The title and the first words of each page that says "not found" with status 200."""


class Plan(Model):
    layout: Literal["page", "docsearch"]
    fields: dict[FieldName, RecordField]
    roots: list[str]
    """Selectors for the main text. The first that holds any wins."""
    drop: list[str]
    """Selectors for what is not content, inside a root."""
    repeated: list[str] = Field(default_factory=list)
    """The starts of lines that most pages have, and that no selector drops."""
    own_text: OwnText = Field(default_factory=OwnText)
    reads_noscript: bool = False
    """Whether the site keeps its text in <noscript>, as some forums do."""
    language_fallbacks: list[LanguageFallback] = Field(default_factory=list)
    """Where else to look, in order, on a page that declares no language."""
    conventions: dict[str, Conventions] = Field(default_factory=dict)
    """By language tag, in lower case. With none, those of some common languages are used."""
    site_names: list[str] | None = None
    """What the tabs' titles start or end with. None if the samples could not show it."""
    link_texts: dict[str, str] = Field(default_factory=dict)
    """For documents: by path, what the site's links call them."""
    link_ranks: LinkRanks | None = None
    skips: Skips | None = None
    """These two are set only in what goes to Algolia, once there has been a whole crawl."""
    unfilled: list[str] = Field(default_factory=list)
    """The fields that no sample had. Other pages may."""

    @property
    def all_roots(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.own_text.root, *self.roots])))

    @property
    def all_drops(self) -> list[str]:
        return list(dict.fromkeys([*self.drop, *self.own_text.drop]))

    def attributes(self) -> set[str]:
        """The attributes that the fields add to a record."""
        twins = {timestamp_of(name) for name, field in self.fields.items() if field.type == "date"}
        return {*self.fields, *twins}


def timestamp_of(date_field: str) -> str:
    return f"{date_field}_timestamp"
