"""The checks that compare records with their pages' markup. They read a sample."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from crawler_factory.blueprint import Blueprint, Category
from crawler_factory.check.sample import Markup, Read
from crawler_factory.classify import classify_pages
from crawler_factory.core.verdict import Layer
from crawler_factory.crawl import CheckFinding
from crawler_factory.job import Job
from crawler_factory.search import words_of

MISSING_SHARE, MISSING_CHARACTERS = 0.6, 400
SHORT_TEXT = 700
PAGES_CLASSIFIED = 25
SURE = 0.95
HAVE_FIELDS = ("product", "recipe", "event", "job")
"""Filed elsewhere, they lose what people filter by."""
LEFT_OUT_CHARACTERS = 2000
_DECLARES = re.compile(r"""["'/](?:Product|Recipe|\w*Event|JobPosting)["']""")
_NOT_FOUND = re.compile(
    r"\b404\b|not found|can.?t be found|nicht gefunden|introuvable|non trouvée|n[oã]o? encontrad|non trovat"
    r"|niet gevonden|nie znaleziono|nenalezen|bulunamad|не найден|"
    r"見つかりません|未找到|找不到|찾을 수 없|không tìm thấy"
)
_WALL = re.compile(
    r"captcha|security check|just a moment|access denied|enable javascript|are you a (?:robot|human)"
)


def markup_findings(category: Category, sample: list[Read]) -> Iterator[CheckFinding]:
    lacking = [each for each in sample if lacks_its_text(each)]
    if lacking and not category.has_documents:
        pages, example = [each.page.named for each in lacking], max(lacking[0].missing, key=len)
        is_serious = len(lacking) >= max(3, 0.2 * len(sample))
        yield CheckFinding.of("missing_text", category.name, pages, example, serious=is_serious)
    notices = defaultdict(list)
    for each in sample:
        if what := _kind_of_notice(each):
            notices[what].append(each.page.named)
    for what, pages in notices.items():
        is_serious = len(pages) >= max(3, 0.1 * len(sample))
        yield CheckFinding.of("not_content", category.name, pages, what, serious=is_serious)


def lacks_its_text(each: Read) -> bool:
    return each.missing_share >= MISSING_SHARE and sum(map(len, each.missing)) >= MISSING_CHARACTERS


def _kind_of_notice(each: Read) -> str | None:
    page = each.page
    if len(page.text) > SHORT_TEXT or page.category.content_type in ("legal", "document"):
        return None
    title, is_a_manual = page.title.lower(), page.category.content_type in ("docs", "support", "reference")
    if each.markup.asks_for_a_password and not each.own:
        return "a login form"
    if len(title) < 50 and _NOT_FOUND.search(title) and not (is_a_manual and each.own):
        return "a notice that the page was not found"
    if len(title) < 30 and _WALL.search(title) and not (is_a_manual and each.own):
        return "a check for robots"
    is_about_cookies = page.category.content_type == "recipe" or "cookie" in title or bool(each.own)
    return (
        "a notice about cookies" if page.text.lower().count("cookie") >= 2 and not is_about_cookies else None
    )


def misfits(category: Category, sample: list[Read]) -> Iterator[CheckFinding]:
    """Only where a page declares its type, and is as sure to be of it by all the other evidence."""
    if category.decided or category.has_documents:
        return
    by_type, room = defaultdict(list), PAGES_CLASSIFIED
    for each in sample:
        if room and (page := each.page.load()) and _DECLARES.search(page.text):
            room -= 1
            verdict = classify_pages([page])
            declared = {
                vote.content_type for vote in verdict.votes if vote.layer in (Layer.JSON_LD, Layer.MICRODATA)
            }
            if verdict.confidence >= SURE and verdict.content_type in declared:
                by_type[verdict.content_type].append(each.page.named)
    for kind, pages in by_type.items():
        if kind != category.content_type and kind in HAVE_FIELDS:
            yield CheckFinding.of("wrong_category", category.name, pages, kind, serious=False)


def left_out(job: Job, blueprint: Blueprint, is_indexed: Callable[[str], bool]) -> Iterator[CheckFinding]:
    """Among the samples of the categories that we, and not a person, left without a crawler."""
    for category in blueprint.categories:
        decided = blueprint.decisions.categories.get(category.key)
        if category.selected or (decided and (decided.selected, decided.selected_by_type) != (None, None)):
            continue
        visits = ((group.id, job.pages.saved(url)) for group in category.groups for url in group.samples)
        read = [
            (seen.page.url, id, Markup.of(seen.page).paragraphs) for id, seen in visits if seen and seen.page
        ]
        pages, example, met = [], "", set[str]()
        for url, group, paragraphs in read:
            own = [
                text for text in paragraphs if text not in met and not any(map(is_indexed, _stretches(text)))
            ]
            met.update(paragraphs)
            if sum(map(len, own)) >= LEFT_OUT_CHARACTERS:
                pages.append((url, group))
                example = example or max(own, key=len)
        if pages:
            yield CheckFinding.of("left_out", category.name, pages, example, serious=False)


def _stretches(text: str) -> list[str]:
    """A teaser may start with a date, and end in the middle of a word."""
    words = words_of(text)
    return [" ".join(words[start : start + 6]) for start in (0, len(words) // 2)]
