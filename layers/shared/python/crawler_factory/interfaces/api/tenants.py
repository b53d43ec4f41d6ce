"""Whose request it is."""

import os
import re

from aws_lambda_powertools.event_handler import HttpResolverLocal

from crawler_factory.core.digest import digest
from crawler_factory.interfaces.api.context import claim_of
from crawler_factory.interfaces.api.errors import ForbiddenError

# Any other value is hashed, and so is one that looks like a hash: two claims never give one tenant.
_FIT_FOR_A_KEY = re.compile(r"(?!h-)[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


def tenant_in_token(app: HttpResolverLocal) -> str:
    name = os.environ.get("CRAWLER_FACTORY_TENANT_CLAIM", "sub")
    if not (claim := claim_of(app, name)):
        raise ForbiddenError(f"Your token has no `{name}` claim, which names your tenant.")
    return claim if _FIT_FOR_A_KEY.fullmatch(claim) else f"h-{digest(claim)}"
