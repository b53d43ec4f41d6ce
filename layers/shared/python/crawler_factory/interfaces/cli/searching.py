"""`search`."""

from crawler_factory.core.settings import Settings
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.text import print_json, printable, say
from crawler_factory.search import search_as_asked


def print_hits(
    session: str,
    query: str,
    *,
    as_json: bool,
    limit: int,
    filters: list[str],
    link_text: bool | None,
    hybrid: bool,
) -> None:
    job, settings = open_job(session), Settings.from_environment()
    hits = search_as_asked(
        job,
        query,
        settings.cache,
        limit,
        hybrid=hybrid,
        model=settings.embedding_model,
        filters=filters,
        link_text=link_text,
    ).hits
    if as_json:
        return print_json([hit.model_dump(exclude_none=True) for hit in hits])
    for hit in hits:
        cited = [f"  From {' > '.join(hit.citation.headings)}: {hit.citation.url}"] if hit.citation else []
        print(
            *map(
                printable, (f"{hit.title} ({hit.category})", f"  {hit.url}", f"  {hit.snippet}", *cited, "")
            ),
            sep="\n",
        )
    if not hits:
        say("Nothing matches.")
