"""The dashboard's files, which the packaging hook builds into the wheel."""

import mimetypes
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent.parent.parent / "dashboard_files"
# The code editor adds styles of its own. Nothing may come from, or go to, another host.
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"


@cache
def _files() -> dict[str, Path]:
    """Only these are ever opened, whatever a request's path says."""
    found = {f"/{path.relative_to(FOLDER)}": path for path in FOLDER.rglob("*") if path.is_file()}
    return found | {"/": FOLDER / "index.html"}


def static_file(path: str) -> tuple[dict[str, str], bytes] | None:
    if not (file := _files().get(path)):
        return None
    headers = {
        "content-type": mimetypes.guess_type(file)[0] or "text/plain",
        "content-security-policy": POLICY,
        "x-content-type-options": "nosniff",
        # An asset's name changes with its content.
        "cache-control": "max-age=31536000, immutable" if path.startswith("/assets/") else "no-cache",
    }
    return headers, file.read_bytes()
