from crawler_factory.pipeline import Batch, Stage, progress, stages
from crawler_factory.runtime.local.runner import Unattended, run
from tests.sites import page


def test_a_new_stage_is_one_row(serve, new_job, monkeypatch):
    calls = []

    def task(job, index, deadline):
        calls.append(index)
        return True

    steps = Batch(lambda job: 3, task, lambda job: calls.append(job.session.url_count), at_once=1)
    table = (*stages.STAGES[:-1], Stage("count", "Counting", "classify", lambda: steps), stages.STAGES[-1])
    for module in (stages, progress):
        monkeypatch.setattr(module, "STAGES", table)
    job = new_job(serve({"/": page()}).origin)
    run(job, Unattended())
    assert (calls, job.session.stage, job.session.status) == ([0, 1, 2, 1], "done", "mapped")
