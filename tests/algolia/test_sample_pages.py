"""Which pages Algolia's own test of a new crawler is given, and what its forecast counts."""

from crawler_factory.algolia import BuildOptions, build, preview
from crawler_factory.blueprint import latest_blueprint
from crawler_factory.crawl import CrawlFacts, begin_crawl, latest_listing
from crawler_factory.pipeline import CRAWL
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import Select
from crawler_factory.runtime.local.runner import Unattended, run_track
from crawler_factory.services.drift.crawlers import expected_pages
from crawler_factory.testing.stand_in.server import StandIn
from tests.discovery.test_unfamiliar_sites import NAMES, post, site_of


def test_untranslated_copies_are_not_among_them(cli, serve):
    pages = {f"/{folder}/blog/{name}": post(name, "en") for folder in ("de", "en", "fr") for name in NAMES}
    site = serve(site_of(pages | {"/de/blog/brzoza": post("in German", "de")}))
    with cli.job(cli.discover(site)["session"]) as job, StandIn([site.origin]) as algolia:
        apply(job, Select(category="Pages", selected=False), None)
        begin_crawl(job)
        run_track(job, CRAWL, Unattended())
        assert CrawlFacts.of(job.store).skips.untranslated == [("/de/", "en"), ("/fr/", "en")]
        crawled = sum(entry.record_count for _, entry in latest_listing(job.store).entries(job.store))
        assert [each.records for each in preview(job).forecast.crawls] == [crawled] == [len(NAMES) + 1]
        built = build(job, algolia.account, BuildOptions(plan="grow"))
        [crawler] = built.crawlers
        expected = expected_pages(crawler, latest_blueprint(job.store), CrawlFacts.of(job.store))
        assert (crawler.url_count, expected) == (3 * len(NAMES), crawled)
    proofs = [proof for crawler in built.crawlers for proof in crawler.proofs if "/blog/" in proof.url]
    assert [proof.algolia.problem for proof in proofs] == [None] * 3
