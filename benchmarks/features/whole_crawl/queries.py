"""What is searched for, through every interface."""

from typing import NamedTuple

from benchmarks.features.whole_crawl.pages import Pages


class Queries(NamedTuple):
    title: str
    common_words: str

    @classmethod
    def of(cls, pages: Pages) -> Queries:
        return cls(title=list(pages.titles.values())[-1], common_words=" ".join(pages.words[:2]))

    def by_feature(self) -> dict[str, str]:
        return {"search for a title": self.title, "search for the two commonest words": self.common_words}
