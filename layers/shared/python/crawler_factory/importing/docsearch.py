"""Turns a config of DocSearch's own scraper into one for the Crawler."""

import json
import math
import re
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError

from crawler_factory.content import content_type_named
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.importing.imported import Imported, Json
from crawler_factory.importing.patterns import globs_for, with_variables
from crawler_factory.importing.selectors import LONGEST_EXPRESSION, property_for
from crawler_factory.urls import normalise, origin_of

MOST_ACTIONS, MOST_PATTERNS, MOST_URLS = 30, 100, 100_000
MOST_STARTS = 5000
BOOKKEEPING = {"nb_hits", "nb_hits_max", "conversation_id"}

Expression = Annotated[str, Field(max_length=LONGEST_EXPRESSION)]


class _Start(Model):
    model_config = ConfigDict(extra="allow")

    url: Expression
    variables: dict[str, list[str]] = {}
    selectors_key: str = "default"
    tags: list[str] = []
    page_rank: int = 0
    extra_attributes: dict[str, Any] = {}


def _as_table(start: object) -> object:
    return {"url": start} if isinstance(start, str) else start


class _Config(Model):
    model_config = ConfigDict(extra="allow")

    index_name: str = Field(min_length=1)
    start_urls: list[Annotated[_Start, BeforeValidator(_as_table)]] = Field(min_length=1)
    stop_urls: list[Expression] = []
    sitemap_urls: list[str] = []
    selectors: dict[str, Any]
    selectors_exclude: list[str] = []
    custom_settings: dict[str, Any] = {}
    min_indexed_level: int = 0
    only_content_level: bool = False
    scrape_start_urls: bool = True
    js_render: bool = False
    js_wait: float = Field(0, ge=0, le=3600)


def from_docsearch(given: Json, source: str) -> Imported:
    try:
        config = _Config.model_validate(given)
        if sum(math.prod(map(len, each.variables.values())) for each in config.start_urls) > MOST_STARTS:
            raise UsageError(
                f"In {source}, `start_urls` come to over {MOST_STARTS:,}. List them in a sitemap."
            )
        return _Conversion(config).imported(source)
    except ValidationError as error:
        first = error.errors()[0]
        problem = "Input should be a URL or an object" if first["type"] == "model_type" else first["msg"]
        raise UsageError(f"In {source}, `{'.'.join(map(str, first['loc']))}`: {problem}.") from None
    except KeyError as error:
        raise UsageError(f"In {source}, a start URL names {error}, which is not defined.") from None


class _Conversion:
    def __init__(self, config: _Config) -> None:
        self._config, starts = config, config.start_urls
        self._starts = [
            (url, start, choice)
            for start in starts
            for url, choice in with_variables(start.url, start.variables)
        ]
        unknown = {
            key for each in (config, *starts) for key, value in (each.model_extra or {}).items() if value
        }
        self._notes = [f"`{key}` has no equal in the Crawler." for key in sorted(unknown - BOOKKEEPING)]
        stops = {expression: globs_for(expression) for expression in config.stop_urls}
        self._exclusions = list(dict.fromkeys(glob for globs in stops.values() for glob in globs or ()))
        self._stops = [expression for expression, globs in stops.items() if globs is None]
        if len(self._exclusions) > MOST_PATTERNS:
            self._exclusions, self._stops = [], config.stop_urls
        self._notes += [
            f"The stop URL `{each}` cannot be a glob. Its pages are fetched, but give no records."
            for each in self._stops
        ]

    def imported(self, source: str) -> Imported:
        config, urls = self._config, list(dict.fromkeys(url for url, _, _ in self._starts))
        origins = dict.fromkeys(origin_of(tidy) for url in urls if (tidy := normalise(url)))
        actions, waiting = (
            self._actions(),
            {"enabled": True, "patterns": ["**"], "waitTime": {"min": int(1000 * config.js_wait)}},
        )
        if len(actions) > MOST_ACTIONS:
            self._notes.append(
                f"It needs {len(actions)} actions, and Algolia allows {MOST_ACTIONS}. Join some."
            )
        converted = {
            "rateLimit": 8,
            "maxUrls": MOST_URLS,
            "startUrls": [url.removesuffix("$") for url in urls],
            "sitemaps": config.sitemap_urls,
            "discoveryPatterns": [f"{origin}/**" for origin in origins],
            "exclusionPatterns": self._exclusions,
            "ignoreCanonicalTo": True,  # The scraper never looked at them.
            "renderJavaScript": config.js_render and (waiting if config.js_wait else True),
            "actions": actions,
            "initialIndexSettings": {config.index_name: self._settings()},
        }
        return Imported.of(converted, source, not_carried=list(dict.fromkeys(self._notes)))

    def _actions(self) -> list[Json]:
        """The scraper gave a page to the first start URL that matched it. The Crawler gives it to all."""
        by_code: dict[str, list[str]] = {}
        earlier: list[tuple[str, str, list[str]]] = []
        for url, start, choice in self._starts:
            code, globs = (
                self._extractor(url, start, choice),
                globs_for(url) or globs_for(re.escape(url)) or [],
            )
            if any(url.startswith(other) for other, _, _ in earlier):
                continue
            taken = [
                f"!{glob}"
                for other, its, own in earlier
                if other.startswith(url) and its != code
                for glob in own
            ]
            by_code.setdefault(code, []).extend([*globs, *taken])
            earlier.append((url, code, globs))
        return [
            {
                "indexName": self._config.index_name,
                "pathsToMatch": list(dict.fromkeys(globs)),
                "recordExtractor": {"__type": "function", "source": code},
            }
            for code, globs in by_code.items()
        ]

    def _extractor(self, url: str, start: _Start, choice: dict[str, str]) -> str:
        config = self._config
        is_one_set = any(re.fullmatch(r"lvl\d|text", name) for name in config.selectors)
        selectors = config.selectors if is_one_set else config.selectors[start.selectors_key]
        if not isinstance(selectors, dict):
            raise UsageError(
                f'`selectors.{start.selectors_key}` must be an object, such as {{"lvl1": "h1"}}.'
            )
        properties = {"lvl0": '{ selectors: "", defaultValue: "Documentation" }'}
        for name, selector in selectors.items():
            name = "content" if name == "text" else name
            properties[name], is_whole = property_for(name, selector)
            if not is_whole:
                self._notes.append(
                    f"The XPath for `{name}` could not be written for Cheerio. Give it a CSS selector."
                )
        constants = ({"tags": start.tags} if start.tags else {}) | choice | start.extra_attributes
        properties |= {name: f"{{ defaultValue: {json.dumps(value)} }}" for name, value in constants.items()}
        properties |= {"pageRank": json.dumps(str(start.page_rank))} if start.page_rank else {}
        headings = f"{{ from: {config.min_indexed_level}, to: 6 }}" if config.min_indexed_level else "true"
        skipped = self._stops if config.scrape_start_urls else [*self._stops, f"^{re.escape(url)}$"]
        lines = [
            *(f"if (new RegExp({json.dumps(each)}).test(url.href)) return [];" for each in skipped),
            *(f"$({json.dumps(selector)}).remove();" for selector in config.selectors_exclude),
            "return helpers.docsearch({",
            "  recordProps: {",
            *(
                f"    {name if name.isidentifier() else json.dumps(name)}: {value},"
                for name, value in properties.items()
            ),
            "  },",
            f"  indexHeadings: {'false' if config.only_content_level else headings},",
            "});",
        ]
        return "({ url, $, helpers }) => {\n" + "".join(f"  {line}\n" for line in lines) + "}"

    def _settings(self) -> Json:
        """DocSearch's own, and then the config's."""
        shape, custom = content_type_named("docs").record, dict(self._config.custom_settings)
        if custom.pop("synonyms", None):
            self._notes.append("`synonyms` are not an index setting any more. Add them at Algolia.")
        variables = [
            name for _, start, choice in self._starts for name in (*choice, *["tags"] * bool(start.tags))
        ]
        usual = {
            "searchableAttributes": [*(f"unordered(hierarchy.lvl{level})" for level in range(7)), "content"],
            "attributesForFaceting": list(dict.fromkeys(["type", "lang", *variables])),
            "ranking": ["words", "filters", "typo", "attribute", "proximity", "exact", "custom"],
            "customRanking": shape.ranking,
            "distinct": True,
            "attributeForDistinct": "url",
            "allowTyposOnNumericTokens": False,
            "attributeCriteriaComputedByMinProximity": True,
            "removeWordsIfNoResults": "allOptional",
        }
        return (
            {name: value for name, value in shape.settings.items() if name != "separatorsToIndex"}
            | usual
            | custom
        )
