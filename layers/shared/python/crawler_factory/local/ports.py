"""The ports on one machine."""

from crawler_factory.fetching.guard import Guard
from crawler_factory.job import Ports
from crawler_factory.language_model import configured_model
from crawler_factory.settings import Settings
from crawler_factory.state.files import FileBlobs
from crawler_factory.state.presence import LocalPresence
from crawler_factory.state.secrets import FileSecrets
from crawler_factory.state.sqlite import SqliteTable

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
