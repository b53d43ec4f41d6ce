"""A record that was found, as a person is shown it."""

from crawler_factory.core.model import Model
from crawler_factory.search.rules import Record
from crawler_factory.search.terms import Term
from crawler_factory.search.words import placed_words

SNIPPET_WORDS = 28


class Citation(Model):
    """A chunk of the Markdown export."""

    id: str
    url: str
    headings: list[str]
    text: str
    trust: float


class Hit(Model):
    url: str
    title: str
    category: str
    snippet: str
    """Plain text."""
    matched: list[str] = []
    """The words of the title and the snippet that answer the query, as they are spelt there."""
    citation: Citation | None = None
    """In a hybrid search, the page's passage that is nearest in meaning, if any is near."""


class Results(Model):
    hits: list[Hit]
    facets: dict[str, dict[str, int]] = {}
    """The commonest values of each, with their numbers of pages."""


def hit_of(record: Record, category: str, terms: list[Term]) -> Hit:
    """`record` is in plain text."""
    title = title_of(record)
    snippet = snippet_of(str(record.get("content") or record.get("description") or ""), terms)
    matched = [text[start:end] for text in (title, snippet) for start, end in spans_in(text, terms)]
    url = str(record.get("url") or "")
    return Hit(url=url, title=title, category=category, snippet=snippet, matched=list(dict.fromkeys(matched)))


def title_of(record: Record) -> str:
    hierarchy = record.get("hierarchy")
    headings = list(hierarchy.values())[1:] if isinstance(hierarchy, dict) else []
    return str(record.get("title") or " > ".join(str(each) for each in headings if each))


def spans_in(text: str, terms: list[Term]) -> list[tuple[int, int]]:
    """Of the words that match. Those that touch, as Chinese ones do, are joined."""
    spans: list[tuple[int, int]] = []
    for start, end, word in placed_words(text):
        if any(term.matches(word) for term in terms):
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
    return spans


def snippet_of(text: str, terms: list[Term], size: int = SNIPPET_WORDS) -> str:
    """The stretch that has most of the terms."""
    lower = text.lower()
    spellings = [[term.word, *term.equals, *term.misspelt] for term in terms]
    starts = [at for each in spellings for word in each if (at := lower.find(word)) >= 0]
    reach = 6 * size

    def terms_near(at: int) -> int:
        return sum(any(word in lower[at : at + reach] for word in each) for each in spellings)

    at = max(sorted(starts), key=terms_near, default=0)
    start = max(0, at - reach // 3)
    words = list(placed_words(text[start : at + 3 * reach]))[bool(start) :]
    if not words:
        return ""
    first, last = start + words[0][0] * bool(start), start + words[:size][-1][1]
    is_whole = len(words) <= size and at + 3 * reach >= len(text)
    return (
        "…" * bool(start) + " ".join(text[first : None if is_whole else last].split()) + "…" * (not is_whole)
    )
