"""The ports on one machine."""

from crawler_factory.classify import configured_model
from crawler_factory.core.settings import Settings
from crawler_factory.fetching import Guard
from crawler_factory.job import Ports
from crawler_factory.storage import FileBlobs, FileSecrets, LocalPresence, SqliteTable

TENANT = "local"


def local_ports(settings: Settings) -> Ports:
    home = settings.home.expanduser().absolute()
    return Ports(
        table=SqliteTable(home / "state.sqlite"),
        blobs=FileBlobs(home),
        presence=LocalPresence(home / "presence.lock"),
        guard=Guard(allowed_networks=settings.allow_networks),
        secrets=FileSecrets(home / "secrets"),
        chromium=settings.chromium,
        language_model=configured_model(settings),
    )
