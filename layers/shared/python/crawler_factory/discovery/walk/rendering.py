"""Whether a session's pages have to be fetched by a worker that has a browser."""

from crawler_factory.job import Job


def needs_browser(job: Job) -> bool:
    home = job.pages.saved(job.session.home or job.session.url)
    return job.store.session().transport == "browser" or bool(home and home.is_client_rendered)
