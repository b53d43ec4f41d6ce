"""What the merge hands on beside the inventory: the path trees, and their census."""

from crawler_factory.core.model import Model
from crawler_factory.discovery.inventory.census import Census
from crawler_factory.discovery.inventory.tree import PathTree
from crawler_factory.job import Job


class SiteStructure(Model):
    trees: list[PathTree]
    census: Census

    @classmethod
    def of(cls, job: Job) -> SiteStructure:
        walked = job.sibling(job.session.inventory_from)
        return walked.store.must_load(f"{walked.results}/grouping", cls)
