"""A tenant's Algolia keys, and where they are kept."""

import json
import os
import re
from dataclasses import dataclass, field

from pydantic import SecretStr

from crawler_factory.core.errors import Advice, CrawlerFactoryError, UsageError
from crawler_factory.core.settings import Settings
from crawler_factory.job import Ports
from crawler_factory.storage import FileSecrets

VARIABLES = ("ALGOLIA_APP_ID", "ALGOLIA_API_KEY", "ALGOLIA_CRAWLER_USER_ID", "ALGOLIA_CRAWLER_API_KEY")
FORMAT = 1


class NoAccountError(CrawlerFactoryError):
    """The tenant has given no keys, or not all four."""


def operators_url() -> str | None:
    url = Settings.from_environment().algolia_url
    return str(url).rstrip("/") if url else None


# Not a Model, so that no request body can be parsed into one and choose where the keys are sent.
@dataclass(frozen=True)
class Account:
    app_id: str
    api_key: SecretStr
    crawler_user_id: SecretStr
    crawler_api_key: SecretStr
    stand_in_url: str | None = field(default_factory=operators_url)

    @classmethod
    def of(cls, app_id: str, api_key: str, crawler_user_id: str = "", crawler_api_key: str = "") -> Account:
        """From values as they were typed or pasted. Without the Crawler's two, it can only push."""
        keys = [key.strip() for key in (api_key, crawler_user_id, crawler_api_key)]
        # The id becomes part of a host name, and the keys go into headers.
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", app_id.strip()):
            raise UsageError("An Algolia application ID has only letters and digits.")
        if not all(re.fullmatch(r"[!-~]+", key) for key in (keys if any(keys[1:]) else keys[:1])):
            raise UsageError("An Algolia key is empty, or has a space or an odd character. Copy it again.")
        return cls(app_id.strip(), SecretStr(keys[0]), SecretStr(keys[1]), SecretStr(keys[2]))

    @property
    def has_crawler_keys(self) -> bool:
        return all(self.revealed_keys())

    def revealed_keys(self) -> list[str]:
        return [key.get_secret_value() for key in (self.api_key, self.crawler_user_id, self.crawler_api_key)]


def account_of(ports: Ports, tenant: str, *, for_crawlers: bool = True) -> Account:
    # Anywhere but on one machine the environment is the operator's, whatever a tenant is called.
    on_one_machine = isinstance(ports.secrets, FileSecrets) and tenant == "local"
    missing = [name for name in VARIABLES[: 4 if for_crawlers else 2] if not os.environ.get(name)]
    if on_one_machine and not missing:
        return Account.of(*(os.environ.get(name, "") for name in VARIABLES))
    if saved := ports.secrets and ports.secrets.get(_secret_key(tenant)):
        stored = json.loads(saved)
        account = Account.of(stored["app_id"], *stored["keys"])
        if for_crawlers and not account.has_crawler_keys:
            raise NoAccountError(
                "The saved account has no keys for the Crawler.", Advice("Connect it again, with them.")
            )
        return account
    if on_one_machine:
        raise NoAccountError(
            "There is no Algolia account.",
            Advice("Connect one first.", f"Set {', '.join(missing)}. `build --dry-run` works without one."),
        )
    raise NoAccountError("No Algolia account is saved for this tenant.")


def save_account(ports: Ports, tenant: str, account: Account) -> None:
    if not ports.secrets:
        raise UsageError("An account cannot be saved here: there is nowhere to keep a secret.")
    stored = {"format": FORMAT, "app_id": account.app_id, "keys": account.revealed_keys()}
    ports.secrets.put(_secret_key(tenant), json.dumps(stored))


def _secret_key(tenant: str) -> str:
    return f"{tenant}/algolia/account"
