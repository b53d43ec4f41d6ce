"""Plain output."""

import json
import re
import shlex
import sys
from collections.abc import Iterable

lazy from crawler_factory.core.gap import Gap
lazy from crawler_factory.crawl import CheckFinding

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
SHOWN_GAPS = 15
LONGEST_URL = 300


def printable(text: object) -> str:
    """A site's text must not be able to steer the terminal."""
    return _CONTROL.sub(" ", str(text))


def say(*lines: str) -> None:
    sys.stderr.writelines(f"{printable(line)}\n" for line in lines)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_json_lines(values: Iterable[object]) -> None:
    sys.stdout.writelines(json.dumps(value) + "\n" for value in values)


def gap_lines(gaps: list[Gap]) -> list[str]:
    lines = []
    for gap in gaps[:SHOWN_GAPS]:
        url = (gap.url or "")[:LONGEST_URL] + "…" * (len(gap.url or "") > LONGEST_URL)
        where = f"{gap.count:,} times, as at {url}" if gap.count > 1 else url
        lines.append(f"- {gap.reason}" + (f" ({where})" if gap.url else ""))
    if len(gaps) > SHOWN_GAPS:
        lines.append(f"- and {len(gaps) - SHOWN_GAPS} more")
    return lines


def finding_lines(finding: CheckFinding, session: str) -> list[str]:
    command = (
        (finding.command or "").replace("SESSION", session).replace("CATEGORY", shlex.quote(finding.category))
    )
    return [
        f"{'Serious' if finding.serious else 'Worth a look'}, in {finding.category}: {finding.message}",
        *(f"  {url[:LONGEST_URL]}" for url in finding.examples),
        f"  {finding.fix}" + f" (crawler-factory {command})" * bool(command),
    ]
