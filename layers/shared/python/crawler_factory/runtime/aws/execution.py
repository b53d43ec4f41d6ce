"""Runs the table of stages on AWS. The state machine is a loop, and each call says what it does next."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.session import DONE
from crawler_factory.job import Job
from crawler_factory.pipeline import TRACKS, Batch, Function, Queue, Single, Stage, stage_named
from crawler_factory.runtime.aws.handover import is_handed_over, until_a_browser_is_needed
from crawler_factory.runtime.aws.invocation import Payload, Stopped, deadline_of, job_of
from crawler_factory.runtime.aws.payloads import ExecutionState, Task
from crawler_factory.runtime.aws.shard_queue import ShardQueue

EVENTS_AN_EXECUTION = 10_000
"""Of the 25,000 that a history may hold. The rest is for retries, which are not counted."""
EVENTS_A_CALL = 13
"""A task: five for the call, two for each of two choices and its end, and two for its iteration."""
TASKS_AT_A_TIME = 100


def run_step(state: ExecutionState, context: LambdaContext, function: Function | None) -> Payload:
    """Work on the session's stage if it is this `function`'s. The browser's function, None, takes any."""
    if state.events > EVENTS_AN_EXECUTION:  # Between steps, since no task is under way then.
        return state.go().model_copy(update={"then": "renew"}).model_dump()
    with job_of(state, may_hand_over=not state.browser) as job:
        track = TRACKS[state.track]
        lock = track.lock(job, context.get_remaining_time_in_millis() / 1000)
        if not lock.take():
            return _with_next_worker(job, state.wait()).model_dump()
        following = state.go()
        try:
            job.session = job.store.session()
            stage = track.due(job)
            if stage and function in (None, stage.function):
                with until_a_browser_is_needed(job):
                    following = _run_stage(job, stage, state, deadline_of(context))
        finally:
            lock.release()
        return _with_next_worker(job, following).model_dump()


def run_task(task: Task, context: LambdaContext) -> Payload:
    with job_of(task, may_hand_over=not task.browser) as job:
        session = job.session
        if session.status in ("cancelled", "failed"):
            raise Stopped
        steps = stage_named(task.stage).steps()
        assert isinstance(steps, Batch), "only a batch has tasks"
        with until_a_browser_is_needed(job):
            is_stale = (session.stage, session.round) != (task.stage, task.round)  # Another execution is on.
            task.finished = is_stale or steps.task(job, task.index, deadline_of(context))
        task.browser = task.browser or (not task.finished and is_handed_over(job))
    return task.model_dump()


def _run_stage(job: Job, stage: Stage, state: ExecutionState, deadline: Deadline) -> ExecutionState:
    match steps := stage.steps():
        case Single():
            unfinished = None if steps.run(job, deadline) else state.go()
        case Batch():
            unfinished = _hand_out_tasks(job, steps, state)
        case Queue():
            unfinished = _queue_shards(job, steps, state)
    if unfinished:
        return unfinished
    TRACKS[state.track].advance(job, stage)
    if (
        state.track == "discovery" and stage.name != DONE and job.session.stage == DONE
    ):  # The execution ends with this call.
        return _run_stage(job, stage_named(DONE), state, deadline)
    return state.go()


def _hand_out_tasks(job: Job, steps: Batch, state: ExecutionState) -> ExecutionState | None:
    """None once all are done, and the stage is finished."""
    stage, round_ = job.session.stage, job.session.round
    key = f"{round_}/{stage}"
    due = range(state.begun.get(key, 0), steps.plan(job))[:TASKS_AT_A_TIME]
    if not due:
        steps.finish(job)
        return None
    browser = state.browser and steps.fetches
    tasks = [
        Task(
            tenant=state.tenant,
            session=state.session,
            stage=stage,
            round=round_,
            index=index,
            browser=browser,
        )
        for index in due
    ]
    return state.model_copy(update={"then": "tasks", "tasks": tasks, "begun": {key: due.stop}})


def _queue_shards(job: Job, steps: Queue, state: ExecutionState) -> ExecutionState | None:
    """None once no shard is due."""
    queue = ShardQueue(job, state.track, in_browser=state.browser)
    if len(queue.awaited()) > queue.most // 2:  # Enough to do.
        return state.wait()
    # The plan reads every shard's row, so it is not made again until all that it named have been sent.
    if queue.send_backlog():
        return state.go().wait()
    if not (due := steps.plan(job)):
        return None
    return state.go().wait() if queue.send(due) else state.wait()


def _with_next_worker(job: Job, state: ExecutionState) -> ExecutionState:
    job.session, track = job.store.session(), TRACKS[state.track]
    stage = track.due(job) or track.stages[0]
    state.browser = is_handed_over(job)
    state.worker = "browser" if state.browser else stage.function
    state.events += EVENTS_A_CALL * (1 + len(state.tasks))
    if not track.is_at_work(job):
        state.then = "end"
    return state
