"""What the Crawler API accepts: its OpenAPI file's rules, as corrected by what the service is known to do."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, StrictBool, model_validator
from pydantic.alias_generators import to_camel

from crawler_factory.core.model import Model

Patterns = Annotated[list[str], Field(max_length=100)]
Urls = Annotated[list[str], Field(max_length=9999)]
_TIME = r"at \d\d?:\d\d(?: [ap]m)?"
_SCHEDULE = re.compile(
    rf"every \d+ (?:day|week|month)s?(?: {_TIME})?|{_TIME} on (?:[A-Z][a-z]+day|the \d+\w\w day of the month)"
)


class Refusal(Exception):
    """With the status and the message."""


class _Camel(Model):
    model_config = ConfigDict(alias_generator=to_camel)


class Function(Model):
    kind: Literal["function"] = Field(alias="__type")
    source: str


class Action(_Camel):
    name: str = ""
    index_name: str = Field(max_length=256)
    paths_to_match: Patterns = Field(min_length=1)
    selectors_to_match: Patterns = []
    file_types_to_match: list[Literal["html", "pdf", "doc", "xls", "ppt", "odt", "ods", "odp", "email"]] = [
        "html"
    ]
    record_extractor: Function
    auto_generate_object_ids: bool = Field(True, alias="autoGenerateObjectIDs")
    schedule: str | None = None
    cache: dict[str, Any] = {}


class Config(_Camel):
    app_id: str
    api_key: str = ""
    rate_limit: int = Field(ge=1, le=100)
    actions: list[Action] = Field(min_length=1, max_length=30)
    index_prefix: str = Field("", max_length=64)
    start_urls: Urls = []
    sitemaps: Urls = []
    extra_urls: Urls = []
    ignore_query_params: Urls = []
    discovery_patterns: list[str] = []
    exclusion_patterns: Patterns = []
    max_urls: int = Field(1000, ge=1, le=15_000_000)
    schedule: str | None = None
    render_java_script: StrictBool | list[str] | dict[str, Any] = False
    ignore_canonical_to: StrictBool | list[str] = False
    ignore_no_index: StrictBool = False
    ignore_no_follow_to: StrictBool = False
    ignore_robots_txt_rules: StrictBool = False
    ignore_pagination_attributes: StrictBool = True
    save_backup: StrictBool = False
    max_depth: int = Field(100, ge=1, le=100)
    request_options: dict[str, Any] = {}
    login: dict[str, Any] = {}
    cache: dict[str, Any] = {}
    link_extractor: Function | None = None
    external_data: list[str] = Field([], max_length=10)
    safety_checks: dict[Literal["beforeIndexPublishing"], dict[str, Annotated[int, Field(ge=0)]]] = {}
    initial_index_settings: dict[str, dict[str, Any]] = {}

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if not (self.start_urls or self.sitemaps):
            raise ValueError("startUrls or sitemaps is required")
        if self.schedule is not None and not _SCHEDULE.fullmatch(self.schedule):
            raise ValueError("the schedule is not valid")
        return self
