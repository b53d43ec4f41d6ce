"""What a person can ask for. The command line, the API and the MCP server each call these."""

lazy from .ai_access import must_be_open_to_ai, open_to_ai
lazy from .checking import latest_check
lazy from .drift.comparing import compare
lazy from .drift.due import claim_next_due
lazy from .drift.fresh import finished_fresh, start_fresh
lazy from .drift.record import Comparison, Report, last_comparison
lazy from .exporting import export_part, export_to_folder, zipped
lazy from .folders.sessions import REPLACED, files_of, open_folder, write_back
lazy from .operations import (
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
lazy from .report.checklists import BUILT_IN, Checklists
lazy from .report.gather import manifest_of
lazy from .report.manifest import Manifest
lazy from .report.page import page_of
lazy from .sessions import status_of
lazy from .summary import CategorySummary, Summary, latest_summary
lazy from .url_rows import CURSOR, START, Label, UrlPage, UrlRows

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
