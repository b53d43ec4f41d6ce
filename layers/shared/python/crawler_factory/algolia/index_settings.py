"""The settings of a category's index."""

from typing import Any

from crawler_factory.blueprint import Category
from crawler_factory.crawl import CrawlFacts
from crawler_factory.extract import LINK_TEXT, LinkRanks, index_settings, with_own_settings


def settings_for(category: Category, languages: list[str], facts: CrawlFacts) -> dict[str, Any]:
    """For an index that Algolia's crawler fills."""
    return with_own_settings(_learnt(category, languages, facts), category.search)


def settings_with_links(category: Category, languages: list[str]) -> dict[str, Any]:
    """For one that holds our own crawl, whose records have their rank and their links' text."""
    facts = CrawlFacts(by_group={group.id: LinkRanks() for group in category.groups})
    settings = _learnt(category, languages, facts)
    settings["searchableAttributes"].insert(1, LINK_TEXT)
    return with_own_settings(settings, category.search)


def _learnt(category: Category, languages: list[str], facts: CrawlFacts) -> dict[str, Any]:
    """Groups share an index, but one may have a field that another lacks."""
    settings = [
        index_settings(
            facts.extractor_of(group),
            languages,
            {field.name for field in group.trial.fields if field.fill_rate},
        )
        for group in category.groups
    ]
    united: dict[str, Any] = {}
    for key in dict.fromkeys(key for each in settings for key in each):
        values = [each[key] for each in settings if key in each]
        lists = sorted((value for value in values if isinstance(value, list)), key=len, reverse=True)
        united[key] = list(dict.fromkeys(item for value in lists for item in value)) if lists else values[0]
    return united
