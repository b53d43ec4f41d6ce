"""Writes an index's settings, synonyms and mark. Each write is noted in the ledger before it is made."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from crawler_factory.algolia.calls import AlgoliaError
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.marks import marked, search_key_label
from crawler_factory.algolia.outside_changes import Written, fingerprints
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.synonyms import Synonyms, write_synonyms


@dataclass
class IndexWriter:
    search: SearchApi
    ledger: Ledger
    made: MadeForSite
    overwrite: bool
    findings: list[BuildFinding] = field(default_factory=list)
    _pending: set[str] = field(default_factory=set)

    def write(self, name: str, wanted: dict[str, Any], synonyms: Synonyms) -> None:
        """A config's `initialIndexSettings` often fail to apply, and apply only once."""
        live, is_new = self.search.settings(name), name not in self.made.indices
        written = self.made.indices.setdefault(name, Written())
        difference = written.compare(wanted, live, overwrite=self.overwrite)
        if difference.changes or is_new:
            written.intended |= fingerprints(difference.changes)
            self._set(name, difference.changes | marked(self.made, name, live))
            live = self.search.settings(name)
        left = difference.kept + difference.conflicts
        self.made.indices[name] = (
            written.while_pending(wanted) if name in self._pending else written.after(wanted, live, left)
        )
        self.ledger.save(self.made)
        write_synonyms(name, synonyms, self.search, self.ledger, self.made)

    def mark(self, name: str) -> None:
        if change := marked(self.made, name, self.search.settings(name)):
            self._set(name, change)

    def search_key(self, left_over: Collection[str] = ()) -> str | None:
        """It covers the indices of earlier builds too, which the site's search box may still be asking.

        It does not cover `left_over`, the pushed ones that the blueprint no longer has.
        """
        return self.key(
            search_key_label(self.made),
            ["search"],
            [name for name in self.made.indices if name not in left_over],
            "Make a search-only one for the search box.",
        )

    def key(self, label: str, acl: list[str], indices: list[str], otherwise: str) -> str | None:
        if not indices:  # A key that names no index reaches every index.
            return None
        try:
            return self.search.key(label, acl, indices)
        except AlgoliaError as error:
            if error.status != 403:
                raise
            self._warn(
                "search_key" if acl == ["search"] else "crawler_key",
                f"Only an admin key can make keys. {otherwise}",
            )
            return None

    def _set(self, name: str, settings: dict[str, Any]) -> None:
        self.ledger.save(self.made)
        if not self.search.set_settings(name, settings, waits=name not in self._pending):
            self._pending.add(name)
            self._warn(
                "publishing",
                f"Algolia is still publishing the settings of {name}. That can take half an hour.",
            )

    def _warn(self, kind: str, message: str) -> None:
        if (finding := BuildFinding(level="warning", kind=kind, message=message)) not in self.findings:
            self.findings.append(finding)
