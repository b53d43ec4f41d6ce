"""The bodies of the requests and answers that are the API's own."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from crawler_factory.algolia import (
    Action,
    BuildFinding,
    BuildSettings,
    Crawler,
    CrawlLog,
    Forecast,
    IndexFacts,
    Outcome,
    PlanName,
    ScheduleName,
    UrlCount,
)
from crawler_factory.core.errors import Explanation
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.session import (
    DEFAULT_RATE,
    Preflight,
    Progress,
    Status,
    TransportName,
)
from crawler_factory.review import Edit
from crawler_factory.services import Summary
from crawler_factory.storage import Version

Text = Annotated[str, Field(max_length=8000)]


class NewSession(Model):
    url: Text
    confirm_first: bool = False
    """Wait at the pre-flight report until it is confirmed."""
    rate: float = Field(DEFAULT_RATE, ge=0.01, le=1000)
    link_minutes: float = Field(10, ge=0.01, le=24 * 60)
    subdomains: Annotated[list[Text], Field(max_length=100)] = []
    seeds: Annotated[str, Field(max_length=5_000_000)] | None = None
    """A URL a line, or CSV."""
    basic_auth: Text | None = None
    headers: Annotated[list[Text], Field(max_length=20)] = []
    allow_ai: bool = False


class SessionView(Model):
    session: str
    url: str
    created_at: datetime
    status: Status | Literal["interrupted"]
    stage: str
    finished_at: datetime | None
    error: str | None
    explanation: Explanation | None
    failure: Literal["wall", "empty"] | None = None
    """The two failures that a seed list can get round."""
    transport: TransportName
    preflight: Preflight | None
    url_count: int | None
    blueprint_version: int


class WatchedSession(SessionView):
    progress: Progress
    categories: dict[str, int] = {}
    """Their pages by name, once they are classified and until the blueprint is made."""


class SessionPage(Model):
    sessions: list[SessionView]
    total: int


class Replay(Model):
    shards: Annotated[list[Text], Field(max_length=1000)] = []
    """Their ids. With none, every failed shard."""


class ShardView(Model):
    id: str
    kind: str
    url: str
    state: str
    url_count: int
    gaps: list[Gap]


class ShardPage(Model):
    shards: list[ShardView]
    next: str | None


class Edited(Summary):
    change: str
    """What the edit did, in words, with anything that followed from it."""


class EditRequest(Model):
    made_on: int
    """The version of the blueprint that the person was looking at."""
    edit: Edit


class CrawlerPreview(Crawler):
    editor_source: str
    """The config, to paste into Algolia's editor."""


class BuildPreview(Model):
    blueprint_version: int
    crawlers: list[CrawlerPreview]
    findings: list[BuildFinding]
    forecast: Forecast
    settings: BuildSettings
    forecast_in_words: list[str]


class BuildChoices(Model):
    plan: PlanName | None = None
    schedule: ScheduleName | None = None
    one_crawler: bool | None = None
    overwrite: bool = False
    adopt: Annotated[list[Text], Field(max_length=100)] = []


class PushChoices(Model):
    plan: PlanName | None = None
    allow_loss: bool = False
    publish_private: bool = False


class Keys(Model):
    app_id: Text
    api_key: Text
    crawler_user_id: Text = ""
    crawler_api_key: Text = ""


class AccountView(Model):
    """Keys go in and never come out."""

    app_id: str | None
    is_stand_in: bool = False


Crawlers = Annotated[list[Text], Field(min_length=1, max_length=100)]


class BulkAction(Model):
    action: Action
    crawlers: Crawlers


class Deletion(Model):
    crawlers: Crawlers
    typed: Text
    """The crawler's name, or for several `delete N crawlers`."""
    with_indices: bool = False


class IndexDeletion(Model):
    index: Annotated[str, Field(max_length=256)]
    typed: Text
    """The index's name."""


class OneUrl(Model):
    url: Text


class Schedule(Model):
    schedule: Text
    """In Later.js's words, such as `every 1 day at 3:00 am`."""


class Indices(Model):
    indices: list[IndexFacts]


class Gaps(Model):
    gaps: list[Gap]


class History(Model):
    versions: list[Version]


class Outcomes(Model):
    outcomes: list[Outcome]


class UrlStats(Model):
    stats: list[UrlCount]


class Logs(Model):
    logs: list[CrawlLog]


class Config(Model):
    config: dict[str, Any]
    """With its keys hidden."""
    editor_source: str


class ContentTypes(Model):
    labels: dict[str, str]
    """By name."""


class Event(Model):
    event: str = Field(pattern=r"^crawler_factory\.[a-z_]{1,30}\.[a-z_]{1,30}$")
