"""Plans and writes a site's crawlers in an account, whether they come from a blueprint or an import."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.account_checks import AccountSurvey, Step
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.findings import BuildFinding, blockers_among
from crawler_factory.algolia.index_writing import IndexWriter
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.wanted import Wanted
from crawler_factory.algolia.writing import Writer
from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.core.model import Model


class BuildPlan(Model):
    """What a person says yes to."""

    app_id: str
    blueprint_version: int = 0
    steps: list[Step]
    findings: list[BuildFinding]
    forecast: list[str] = []

    @property
    def blockers(self) -> list[BuildFinding]:
        return blockers_among(self.findings)


class BuildRefusedError(CrawlerFactoryError):
    def __init__(self, blockers: list[BuildFinding]) -> None:
        lines = [
            "Nothing was built:",
            *(f"- {each.category or 'The site'}: {each.message}" for each in blockers),
        ]
        options = {"edited": "--overwrite discards edits.", "name_clash": "--adopt NAME adopts a crawler."}
        hints = " ".join(
            hint for kind, hint in options.items() if any(each.kind == kind for each in blockers)
        )
        super().__init__("\n".join(lines), Advice("", hints) if hints else None)
        self.blockers = blockers


@dataclass
class Deployment:
    account: Account
    ledger: Ledger
    site: str
    origins: list[str]
    overwrite: bool = False
    """Discards edits that were made at Algolia to our own crawlers and indices."""
    adopt: Collection[str] = ()
    """The names of crawlers that are not ours, and are to be."""

    def plan(
        self,
        api: CrawlerApi,
        made: MadeForSite,
        wanted: list[Wanted],
        plan: str,
        recalled: Collection[str] = (),
    ) -> BuildPlan:
        """It writes nothing, but brings `made` up to date, from the marks that are not `recalled` yet."""
        survey = AccountSurvey(api, SearchApi.of(self.account), made, wanted, self.adopt, recalled)
        survey.check_domains(self.origins)
        survey.check_other_crawlers()
        survey.check_allowance(plan)
        survey.check_leftovers()
        steps = [survey.step(crawler, overwrite=self.overwrite) for crawler in wanted]
        return BuildPlan(app_id=self.account.app_id, steps=steps, findings=survey.findings)

    def write(
        self,
        api: CrawlerApi,
        made: MadeForSite,
        wanted: list[Wanted],
        session: str,
        note: Callable[[str], None],
    ) -> tuple[list[str], str | None, list[BuildFinding]]:
        """Only while the ledger is locked. Returns the crawlers' ids, the search key and any warnings."""
        indices = IndexWriter(SearchApi.of(self.account), self.ledger, made, self.overwrite)
        writer, ids = Writer(api, indices, session), []
        for crawler in wanted:
            ids.append(writer.write(crawler))
            note(f"{crawler.name} in {self.account.app_id}")
        # An index that got a crawler no longer counts as pushed, so those that still do are left over.
        return ids, indices.search_key(left_over=made.pushed), indices.findings
