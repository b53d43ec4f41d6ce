"""A crawler's configuration, as far as we set it."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer
from pydantic.alias_generators import to_camel

from crawler_factory.core.model import Model


class _AlgoliaModel(Model):
    """Its fields are spelt as the Crawler API spells them, and are left out when they are None."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)

    @model_serializer(mode="wrap")
    def _without_nulls(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # With a return type, the OpenAPI document would show that type in place of the fields.
        return {key: value for key, value in serialize(self).items() if value is not None}


class RecordExtractor(_AlgoliaModel):
    type: Literal["function"] = Field("function", alias="__type")
    source: str


class ConfigAction(_AlgoliaModel):
    name: str
    index_name: str
    paths_to_match: list[str]
    selectors_to_match: list[str] | None = None
    file_types_to_match: list[str] | None = None
    record_extractor: RecordExtractor


class PublishingCheck(_AlgoliaModel):
    max_lost_records_percentage: int


class SafetyChecks(_AlgoliaModel):
    before_index_publishing: PublishingCheck


class CrawlerConfig(_AlgoliaModel):
    app_id: str
    rate_limit: int
    schedule: str | None = None
    index_prefix: str = ""
    start_urls: list[str]
    sitemaps: list[str]
    extra_urls: list[str]
    discovery_patterns: list[str]
    exclusion_patterns: list[str]
    ignore_query_params: list[str]
    ignore_canonical_to: bool
    render_java_script: bool
    max_urls: int
    actions: list[ConfigAction]
    initial_index_settings: dict[str, dict[str, Any]]
    safety_checks: SafetyChecks

    def as_json(self) -> dict[str, Any]:
        """As the Crawler API takes it."""
        return self.model_dump()
