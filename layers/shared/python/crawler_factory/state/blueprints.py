"""A session's blueprints. Each version is stored whole and never changed."""

from crawler_factory.blueprint import Blueprint
from crawler_factory.errors import NotFoundError
from crawler_factory.state.store import SessionStore


def latest_blueprint(store: SessionStore) -> Blueprint:
    session = store.session()
    if session.blueprint_version:
        return store.must_load(f"blueprints/{session.blueprint_version}", Blueprint)
    if session.options.job == "map":
        raise NotFoundError(
            f"Session {session.id} only mapped its site. `crawler-factory discover` makes a blueprint."
        )
    raise NotFoundError(
        f"Session {session.id} has no blueprint yet. `crawler-factory resume {session.id}` goes on with it."
    )
