"""The threads that run the jobs."""

import contextlib
import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from beetools.fetch.schedule.jobs import Job, JobEvent, PaceHint, Permit, Steps, clock
from beetools.fetch.schedule.scheduler import HostScheduler

_LOOK_FOR_ROOM_EVERY = 0.05


class WorkerPool:
    """Runs the scheduler's jobs on up to `concurrency` threads, which are started as needed.

    No worker sleeps for a host. One more thread reads the input, and one wakes a worker when a host is due.
    """

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._scheduler = HostScheduler()
        self._lock = threading.Lock()
        self._work = threading.Condition(self._lock)
        self._timer = threading.Condition(self._lock)
        self._timer_at = math.inf
        self._workers = self._idle_workers = 0
        self._is_waking = False
        self._has_all_jobs = False

    def start(
        self,
        jobs: Iterable[tuple[Job, PaceHint]],
        steps_of: Callable[[Job], Steps[None]],
        is_held_up: Callable[[], bool],
        on_end: Callable[[BaseException | None], None],
    ) -> None:
        """Starts on the jobs, each given with what its task says of the pace.

        `is_held_up` tells whether the output is waiting for its reader. `on_end` is called when all are done,
        or with what a thread has raised.
        """
        self._steps_of, self._on_end = steps_of, on_end
        _wake_without_preempting()
        self._start_thread(self._run_timer)
        self._start_thread(self._read_jobs, jobs, is_held_up)

    def add_subrequest(self, job: Job) -> None:
        """Adds a job that brings its own steps, and that a rendered page waits for."""
        with self._changing() as now:
            self._scheduler.unfinished += 1
            self._scheduler.resume(job, job.permit, now)

    def set_event(self, event: JobEvent) -> None:
        with self._changing() as now:
            self._set_event(event, now)

    def note_sent(self, job: Job) -> None:
        with self._changing() as now:
            self._scheduler.note_sent(job, now)

    def note_response(self, job: Job, status: int, retry_after: float) -> None:
        with self._changing() as now:
            self._scheduler.note_response(job, status, retry_after, now)

    @contextlib.contextmanager
    def _changing(self) -> Iterator[float]:
        """Holds the lock and gives the time. A change may have made a job ready."""
        with self._lock:
            yield clock()
            self._dispatch()

    def _set_event(self, event: JobEvent, now: float) -> None:
        for job in event.waiting:
            self._scheduler.resume(job, job.permit, now)
        event.waiting.clear()
        event.is_set = True  # last, as it is read without the lock

    def _start_thread(self, function: Callable[..., None], *arguments: Any) -> None:
        def guarded() -> None:
            try:
                function(*arguments)
            except BaseException as error:
                self._on_end(error)

        threading.Thread(target=guarded, daemon=True).start()

    def _read_jobs(self, jobs: Iterable[tuple[Job, PaceHint]], is_held_up: Callable[[], bool]) -> None:
        room = threading.Condition(self._lock)
        for job, hint in jobs:
            with self._changing() as now:
                if hint.recall:
                    self._scheduler.recall(job.permit.host, now)
                    continue
                while not self._scheduler.has_room(self._is_starving() and not is_held_up()):
                    room.wait(_LOOK_FOR_ROOM_EVERY)
                self._scheduler.add(job, clock(), hint)
        with self._changing():
            self._has_all_jobs = True

    def _is_starving(self) -> bool:
        return self._workers - self._idle_workers < self._concurrency

    def _run_timer(self) -> None:
        with self._lock:
            while True:
                self._timer.wait(min(self._timer_at - clock(), 3600))
                if clock() >= self._timer_at:
                    self._timer_at = math.inf
                    self._dispatch()

    def _dispatch(self) -> None:
        """Wakes one worker if a job is ready. That one wakes the next."""
        next_time = self._scheduler.next_time()
        if self._has_all_jobs and not self._scheduler.unfinished:
            self._on_end(None)
        elif next_time > clock():
            if next_time < self._timer_at:
                self._timer_at = next_time
                self._timer.notify()
        elif not self._is_waking and self._is_starving():
            self._is_waking = True
            if self._idle_workers:
                self._work.notify()
            else:
                self._workers += 1
                self._start_thread(self._run_worker)

    def _run_worker(self) -> None:
        with self._lock:
            self._is_waking = False
            job = self._next_job()
        while True:
            job.steps = job.steps or self._steps_of(job)
            need = next(job.steps, None)
            with self._lock:
                self._requeue(job, need)
                job = self._next_job()

    def _requeue(self, job: Job, need: Permit | JobEvent | None) -> None:
        now = clock()
        self._scheduler.release(job, now)
        if need is None:
            job.steps = None
            self._scheduler.finish(job, now)
        elif isinstance(need, Permit):
            self._scheduler.resume(job, need, now)
        elif need.is_set:
            self._scheduler.resume(job, job.permit, now)
        else:
            need.waiting.append(job)
        for event in job.events_to_set:
            self._set_event(event, now)
        job.events_to_set = ()

    def _next_job(self) -> Job:
        while True:
            job = self._scheduler.take(clock())
            self._dispatch()
            if job:
                return job
            if self._scheduler.next_time() > clock():
                self._idle_workers += 1
                self._work.wait()
                self._idle_workers -= 1
                self._is_waking = False


def _wake_without_preempting() -> None:
    """On Linux, for this thread and later ones: a woken thread would only wait for the interpreter's lock."""
    with contextlib.suppress(AttributeError, OSError):
        if os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
