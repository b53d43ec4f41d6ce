"""What a person can ask for. The command line, the API and the MCP server each call these."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .ai_access import must_be_open_to_ai, open_to_ai
    from .checking import latest_check
    from .drift.comparing import compare
    from .drift.due import claim_next_due
    from .drift.fresh import finished_fresh, start_fresh
    from .drift.record import Comparison, Report, last_comparison
    from .exporting import export_part, export_to_folder, zipped
    from .folders.sessions import REPLACED, files_of, open_folder, write_back
    from .operations import (
        CRAWLING,
        BuildRequest,
        CheckRequest,
        CompareRequest,
        CrawlRequest,
        Launcher,
        Operation,
        PushRequest,
        Request,
        RivalRequest,
        carry_out,
        launch,
    )
    from .report.checklists import BUILT_IN, Checklists
    from .report.gather import manifest_of
    from .report.manifest import Manifest
    from .report.page import page_of
    from .sessions import status_of
    from .summary import CategorySummary, Summary, latest_summary
    from .url_rows import CURSOR, START, Label, UrlPage, UrlRows
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "BUILT_IN",
    "CRAWLING",
    "CURSOR",
    "REPLACED",
    "START",
    "BuildRequest",
    "CategorySummary",
    "CheckRequest",
    "Checklists",
    "CompareRequest",
    "Comparison",
    "CrawlRequest",
    "Label",
    "Launcher",
    "Manifest",
    "Operation",
    "PushRequest",
    "Report",
    "Request",
    "RivalRequest",
    "Summary",
    "UrlPage",
    "UrlRows",
    "carry_out",
    "claim_next_due",
    "compare",
    "export_part",
    "export_to_folder",
    "files_of",
    "finished_fresh",
    "last_comparison",
    "latest_check",
    "latest_summary",
    "launch",
    "manifest_of",
    "must_be_open_to_ai",
    "open_folder",
    "open_to_ai",
    "page_of",
    "start_fresh",
    "status_of",
    "write_back",
    "zipped",
]
