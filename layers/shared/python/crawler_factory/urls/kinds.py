"""What a URL's spelling says about what is behind it."""

import re

from crawler_factory.urls.spelling import path_of

FILE_TYPES = {
    **{name: name for name in ("pdf", "doc", "ppt", "xls", "odt", "ods", "odp")},
    **{f"{name}x": name for name in ("doc", "ppt", "xls")},
}
"""By ending, what Algolia's crawler calls the documents that it can read."""
DOCUMENT_ENDINGS = "|".join([*FILE_TYPES, "rtf", "epub", "csv"])
# Not js or json: /wiki/Node.js and /docs/package.json are pages.
ASSET_ENDINGS = (
    "jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|heic|mp[34]|m4[av]|mov|avi|webm|mkv|wmv|og[gv]|wav|flac"
    "|woff2?|ttf|otf|eot|css|zip|tar|t?gz|bz2|xz|7z|rar|exe|dmg|msi|apk|deb|rpm|whl|jar|iso|ics"
)

INDEX_NAME = re.compile(
    r"genindex(?:-\w+)?|[\w-]*(?:(?:mod|book|[-_])index|crossref)|contents|toc|sitemap|search"
)
"""What a manual's generated indexes are called."""

_DOCUMENT = re.compile(rf"\.(?:{DOCUMENT_ENDINGS})$", re.IGNORECASE)
_DOCUMENT_ENDING = re.compile(rf"\.(?=\w{{3,4}}[\n?])(?i:{DOCUMENT_ENDINGS})[\n?]")
_ASSET = re.compile(rf"\.(?:{ASSET_ENDINGS})$", re.IGNORECASE)
# Not default.html: the servers that have a default page do not call it that, and manuals use the name.
_INDEX_FILE = re.compile(r"/default\.(?:htm|aspx?)$|(?:/index)?\.(?:html?|php|aspx?)$|/$", re.IGNORECASE)
_NUMBER = re.compile(r"%[0-9A-F]{2}|(\b[0-9a-f]{8}[0-9a-f-]*\b|\d+)")
_PAGE_NUMBER = re.compile(
    r"(?:/(?:page|seite|pagina)[/-]?|[?&](?:page|paged|pg|start|offset)=)(\d+)(?:/index)?/?(?=$|[?&.])"
)


def is_document(url: str) -> bool:
    return bool(_DOCUMENT.search(path_of(url)))


def is_readable_document(url: str) -> bool:
    return path_of(url).rpartition(".")[2].lower() in FILE_TYPES


def documents_in(text: str) -> list[str]:
    """`text` has a URL on each line, and ends in a line break. Searching it whole beats asking of each."""
    places = (found.start() for found in _DOCUMENT_ENDING.finditer(text))
    lines = (text[text.rfind("\n", 0, at) + 1 : text.index("\n", at)] for at in places)
    return list(filter(is_document, dict.fromkeys(lines)))


def documents_among(urls: list[str]) -> set[str]:
    return set(documents_in("\n".join([*urls, ""])))


def without_documents(urls: list[str]) -> list[str]:
    documents = documents_among(urls)
    return [url for url in urls if url not in documents] if documents else urls


def is_asset(url: str) -> bool:
    return bool(_ASSET.search(path_of(url)))


def without_index_file(url: str) -> str:
    """What /a, /a/, /a.html and /a/index.html have in common."""
    address, mark, query = url.partition("?")
    return _INDEX_FILE.sub("", address) + mark + query


def spellings_of(url: str) -> list[str]:
    """The addresses that servers commonly answer with the same page."""
    stem, mark, query = without_index_file(url).partition("?")
    return [url, *(stem + ending + mark + query for ending in ("", "/", ".html", "/index.html"))]


def shape_of(url: str) -> str:
    """A URL with its numbers and query values left out: what the pages of a calendar have in common."""
    address, _, query = url.partition("?")
    path = path_of(address)
    shape = address.removesuffix(path) + _NUMBER.sub(lambda found: "*" if found[1] else found[0], path)
    names = sorted({pair.partition("=")[0] for pair in query.split("&") if pair})
    return f"{shape}?{'&'.join(f'{name}=*' for name in names)}" if names else shape


def archive_of(url: str) -> str | None:
    """For a later page of a paginated list, what all of that list's pages have in common."""
    stem, found = _PAGE_NUMBER.subn("", url)
    return without_index_file(stem) if found else None
