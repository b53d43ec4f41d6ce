"""The turns from the merge to the blueprint. Each stage is planned, done in tasks, and then finished."""

from collections.abc import Callable
from functools import partial

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.algolia import mirror
from crawler_factory.aws.handover import is_handed_over, until_a_browser_is_needed
from crawler_factory.aws.invocation import Payload, Stopped, deadline_of, job_of, logger
from crawler_factory.aws.turns import Step, Task, Turn
from crawler_factory.classify.judging import classify_section
from crawler_factory.classify.learning import learn_group, plan_groups
from crawler_factory.classify.sections import plan_sections
from crawler_factory.deadline import Deadline
from crawler_factory.job import Job
from crawler_factory.merge.steps import finish_merge, merge_partition, plan_merge
from crawler_factory.review.discovered import write_blueprint
from crawler_factory.webhooks import announce_blueprint

TASKS_A_TURN = 100


def _in_tasks(
    plan: Callable[[Job], int], finish: Callable[[Job], object], job: Job, turn: Turn, deadline: Deadline
) -> Turn:
    stage, round_ = job.session.stage, job.session.round
    key = f"{round_}/{stage}"
    due = range(turn.begun.get(key, 0), plan(job))[:TASKS_A_TURN]
    if not due:
        finish(job)
        return _wrap_up(job, turn, deadline)
    browser = turn.browser and stage != "merge"
    tasks = [
        Task(
            tenant=turn.tenant, session=turn.session, stage=stage, round=round_, index=index, browser=browser
        )
        for index in due
    ]
    return turn.model_copy(update={"then": "tasks", "tasks": tasks, "begun": {key: due.stop}})


def _wrap_up(job: Job, turn: Turn, _deadline: Deadline) -> Turn:
    """Also a step of its own, for the retry of a turn that died just after writing the blueprint."""
    job.session = job.store.session()
    if job.session.stage == "done":
        announce_blueprint(job)
        if problem := mirror.sync(job.ports, turn.tenant).problem:
            logger.warning(problem)
    return turn.go()


STEPS: dict[str, Step] = {
    "merge": partial(_in_tasks, plan_merge, finish_merge),
    "classify": partial(_in_tasks, plan_sections, plan_groups),
    "learn": partial(_in_tasks, plan_groups, write_blueprint),
    "done": _wrap_up,
}


def do_task(task: Task, context: LambdaContext) -> Payload:
    with job_of(task, may_hand_over=not task.browser) as job:
        session = job.session
        if session.status in ("cancelled", "failed"):
            raise Stopped
        with until_a_browser_is_needed(job):
            is_stale = (session.stage, session.round) != (task.stage, task.round)  # Another execution is on.
            task.finished = is_stale or _work_on(job, task, deadline_of(context))
        task.browser = task.browser or (not task.finished and is_handed_over(job))
    return task.model_dump()


def _work_on(job: Job, task: Task, deadline: Deadline) -> bool:
    if task.stage == "classify":
        return classify_section(job, task.index, deadline)
    (merge_partition if task.stage == "merge" else learn_group)(job, task.index)
    return True
