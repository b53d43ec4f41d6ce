"""The last step of a discovery: puts the groups, routes and gaps together as the blueprint."""

from crawler_factory.blueprint import GENERAL, Blueprint, Category, Group, check_globs
from crawler_factory.content import DOCUMENT, content_type_named
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.session import Area
from crawler_factory.discovery.grouping.drafting import Drafts
from crawler_factory.discovery.grouping.naming import index_name
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.discovery.walk.families import families_of
from crawler_factory.fetching import IN_A_PAGE
from crawler_factory.job import Job
from crawler_factory.urls import Pattern, is_version, names_in

MAX_SITEMAPS = 9999


def assemble(job: Job) -> Blueprint:
    """As it was found, with none of a person's decisions."""
    session, inventory = job.session, Inventory.of(job)
    drafts = Drafts.of(job)
    structure = SiteStructure.of(job)
    groups = [
        job.store.must_load(f"{job.results}/groups/{index}", Group) for index in range(len(drafts.groups))
    ]
    assert session.preflight, "set by the probe"
    lifted = [code.lower() for tree in structure.trees for code in tree.languages]
    home = job.pages.saved(session.home or session.url)
    reservations = list(dict.fromkeys(session.reservations + [IN_A_PAGE for g in groups if g.tdm_reserved]))
    blueprint = Blueprint(
        session=session.id,
        version=0,
        site=session.scope[0].root + "/",
        site_type=session.preflight.site_type,
        languages=sorted({*session.preflight.languages, *lifted}),
        path_languages=sorted({code for tree in structure.trees for code in tree.languages}),
        version_folders=_version_folders(structure, groups),
        roots=[tree.patterns(())[1] for tree in structure.trees],
        url_count=inventory.url_count,
        document_count=max(
            [
                structure.census.documents,
                *(each.url_count for each in groups if each.verdict.content_type == DOCUMENT),
            ]
        ),
        paused=inventory.paused,
        categories=_categories(groups, drafts, session.scope[0]),
        routes=drafts.routes,
        sitemaps=_sitemaps(job),
        coverage=inventory.coverage,
        gaps=[],
        home_client_rendered=bool(home and home.is_client_rendered),
        reservations=reservations,
    )
    blueprint.gaps = fold_gaps(
        [*inventory.gaps, *drafts.gaps, *_failed_trials(blueprint), *check_globs(blueprint)]
    )
    return blueprint


def _version_folders(structure: SiteStructure, groups: list[Group]) -> dict[str, list[Pattern]]:
    folders: dict[str, list[Pattern]] = {}
    for tree in structure.trees:
        for steps, node in tree.root.walk():
            for name in filter(is_version, names_in(steps[-1]) if steps and node.children else ()):
                folders.setdefault(name, []).extend(filter(None, tree.patterns(steps)))
    # Without a manual or a numbered version, /current/ and /next/ are only words.
    has_a_manual = any(group.extractor.plan.layout == "docsearch" for group in groups)
    return dict(sorted(folders.items())) if has_a_manual or not all(map(str.isalpha, folders)) else {}


def _categories(groups: list[Group], drafts: Drafts, area: Area) -> list[Category]:
    categories: dict[str, Category] = {}
    for group in sorted(groups, key=lambda group: -group.url_count):
        kind = content_type_named(group.verdict.content_type)
        index = index_name(area, kind.label if kind.label.isascii() else kind.name)
        empty = Category(
            key=kind.name,
            name=drafts.names[kind.name],
            content_type=kind.name,
            index_name=index,
            selected=kind.selected,
            groups=[],
        )
        if group.id in drafts.kept:
            empty = empty.model_copy(
                update={
                    "key": GENERAL,
                    "name": "Other pages",
                    "index_name": index_name(area, GENERAL),
                    "selected": True,
                }
            )
        categories.setdefault(empty.key, empty).groups.append(group)
    return sorted(categories.values(), key=lambda category: (not category.selected, -category.url_count))


def _sitemaps(job: Job) -> dict[str, list[str]]:
    """Each family's files, but no feed. Those with a number or a query give way to their index."""
    shards = list(job.store.shards.all("sitemap-"))
    feeds = {shard.urls[0] for shard in shards if any(gap.case == "feed" for gap in shard.gaps)}
    tops = sorted(shard.urls[0] for shard in shards if shard.depth == 1 and shard.has_entries)
    sitemaps = {}
    for family, same in families_of(shards).items():
        files = sorted(shard.urls[0] for shard in same)
        may_grow = any(
            shard.depth > 1 and (shard.url_count >= 500 or len(same) > 1 or "?" in shard.urls[0])
            for shard in same
        )
        sitemaps[family] = [url for url in (tops if may_grow and tops else files) if url not in feeds][
            :MAX_SITEMAPS
        ]
    return sitemaps


def _failed_trials(blueprint: Blueprint) -> list[Gap]:
    return [
        Gap(
            kind="extractor",
            case="sample",
            about=category.name,
            detail=page.problem,
            url=page.url,
        )
        for category, group in blueprint.owners().values()
        for page in group.trial.pages
        if page.problem and category.selected
    ]
