"""Where a site's listings lead, by their saved samples. It is kept, for a session that has no saved pages."""

from crawler_factory.blueprint import Blueprint, Router
from crawler_factory.content import links_on
from crawler_factory.core.model import Model
from crawler_factory.job import Job
from crawler_factory.storage import SessionStore

_NAME = "listing-links"


class ListingLinks(Model):
    by_page: dict[str, list[str]] = {}
    """One link for each route that it leads to."""

    @classmethod
    def of(cls, job: Job, blueprint: Blueprint) -> ListingLinks:
        router, found = Router(blueprint.routes), job.store.load(_NAME, cls) or cls()
        listings = (
            group for category, group in blueprint.owners().values() if category.content_type == "listing"
        )
        for url in (url for group in listings for url in group.samples):
            if (saved := job.pages.saved(url)) and saved.page:
                by_route = {
                    (each.pattern, each.group): link
                    for link in links_on(saved.page)
                    for each in router.choices(link)
                }
                found.by_page[url] = sorted(set(by_route.values()))
        return found

    def save(self, store: SessionStore) -> None:
        store.save(_NAME, self)
