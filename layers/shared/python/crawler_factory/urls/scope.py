"""Which URLs belong to the job."""

from collections.abc import Sequence

from crawler_factory.core.session import Area
from crawler_factory.urls.spelling import origin_of


def site_name(origin: str) -> str:
    """What an origin has in common with its http and www twins."""
    return origin.partition("://")[2].removeprefix("www.")


class Scope:
    def __init__(self, areas: Sequence[Area]) -> None:
        self.areas = areas
        self._origins = {area.origin for area in areas}
        self._twins = {site_name(area.origin): area.origin for area in reversed(areas)}

    def on_site(self, url: str) -> str | None:
        """A normalised URL on its real origin, or None if it is another site's."""
        origin = origin_of(url)
        if origin in self._origins:
            return url
        real = self._twins.get(site_name(origin))
        return real + url[len(origin) :] if real else None

    def admit(self, url: str) -> str | None:
        """As `on_site`, but also None outside the chosen sub-trees."""
        real = self.on_site(url)
        return real if real and self.area_of(real) else None

    def area_of(self, url: str) -> Area | None:
        for area in self.areas:
            root = area.root
            if url.startswith(root) and url[len(root) : len(root) + 1] in ("", "/", "?"):
                return area
        return None
