"""Whole saved sites with their labels: `NAME.tar.xz` holds the files, and `NAME.json` each section's type."""

import gzip
import json
import mimetypes
import re
import tarfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

from crawler_factory.testing.sample_shop.loopback import Answer


class SavedSite:
    def __init__(self, labels: Path) -> None:
        self._meta = json.loads(labels.read_text())
        origin = urlsplit(self._meta["origin"])
        self._base = origin.path.rstrip("/")
        host = re.escape(origin.netloc.removeprefix("www."))
        self._own_origin = re.compile(rf"(?:https?:)?(?://|\\/\\/)(?:www\.)?{host}(?![\w.-])".encode())
        with tarfile.open(labels.with_suffix(".tar.xz")) as archive:
            self._files = {
                f"{self._base}/{member.name.removeprefix('./')}": file.read()
                for member in archive
                if (file := archive.extractfile(member))
            }

    @property
    def start(self) -> str:
        return f"{self._base}/"

    def label_of(self, url: str) -> str | None:
        file = self._file_for(url) or ""
        sections = (each for each in self._meta["sections"] if re.search(each["path_regex"], file))
        return next((each["content_type"] for each in sections), None) if file.endswith(".html") else None

    def answer(self, origin: str, target: str) -> Answer:
        """With the site's own host rewritten to `origin`, and without its Crawl-delay."""
        file = self._file_for(origin + target)
        if file is None and target == "/" and "home" in self._meta:
            return (
                200,
                "text/html",
                f'<meta http-equiv=refresh content="0; url={self._meta["home"]}">'.encode(),
            )
        if file is None:
            return 404, "text/html", b"<h1>Not found</h1>"
        body = gzip.decompress(self._files[file]) if file.endswith(".gz") else self._files[file]
        if file == "/robots.txt":
            body = re.sub(rb"(?im)^crawl-delay:.*", b"", body)
        kind = mimetypes.guess_type(file)[0] or "text/html"
        return 200, f"{kind}; charset=utf-8", self._own_origin.sub(origin.encode(), body)

    def _file_for(self, url: str) -> str | None:
        path = unquote(urlsplit(url).path)
        folder = path.rstrip("/")
        options = (path, f"{folder}/index.html", f"{folder}.html", f"{folder}/index.xml")
        return next((option for option in options if option in self._files), None)
