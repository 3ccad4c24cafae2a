"""The time that a trial has used, and its time limit.

A trial is charged for each step that its own tasks take on the event loop, and between them for
the time in which the loop was free. So it pays for blocking the loop, and no other trial does.
"""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Any, NamedTuple, TypeVar

from benchpack._base.escapes import is_ctrl_c, ordinary, outcome_of
from benchpack._base.loop_time import free_time, watched

T = TypeVar("T")

_RECHECK_SECONDS = 0.01
_TURN_SECONDS = 0.0001  # the most that a bare yield to the loop costs
_TIDY_SECONDS = 10  # for cancelled code to end, before it is dropped

current_clock: ContextVar["Clock | None"] = ContextVar("current_clock", default=None)
busy_threads: set[object] = set()  # while there are any, a step may wait for the interpreter


class OutOfTime(Exception):
    """The work of `Clock.run` was cancelled."""


class _Effort(NamedTuple):
    """Readings that tell a thread's own time from its waits for the interpreter's lock."""

    own_cpu: float
    others_cpu: float
    wakings: int | None  # a thread that waits for that lock wakes at every switch interval

    @classmethod
    def now(cls) -> "_Effort":
        own, wakings = time.thread_time(), None
        if sys.platform == "linux":
            import resource

            wakings = resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw or None
        return cls(own, time.process_time() - own, wakings)

    def own_part(self, seconds: float) -> float:
        """Of the `seconds` since these readings."""
        now = self.now()
        hindered = now.others_cpu - self.others_cpu
        if now.wakings is not None:
            woke = now.wakings - (self.wakings or 0)
            hindered = min(hindered, 2 * woke * sys.getswitchinterval())
        return min(seconds, max(now.own_cpu - self.own_cpu, seconds - hindered))


class Clock:
    """A trial's own time. What a provider's trouble or a neighbour costs is not the agent's."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.expired = False
        self.dropped = False  # its tasks ignored their cancellation
        self._thread_clocks: set[int] = set()  # the CPU clocks of the threads that work for it
        self._ending = False
        self._used = 0.0
        self._pauses = 0
        self._stepping = False
        self._yielded = False
        self._marked, self._marked_free = time.monotonic(), free_time()
        self._effort: _Effort | None = None
        self._worked_until = 0.0
        self._task: asyncio.Task[Any] | None = None
        self._alarm: asyncio.TimerHandle | None = None

    @property
    def elapsed(self) -> float:
        return max(0.0, self._used + self._unsettled(time.monotonic()))

    @property
    def is_stuck(self) -> bool:
        """For another thread to ask: whether it is past its limit within a step that goes on."""
        running = self._stepping and not self._pauses
        return running and self._used + time.monotonic() - self._marked > self.limit + 1

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Raises OutOfTime, or what `work` raised as an ordinary exception."""
        context = copy_context()
        context.run(current_clock.set, self)
        loop = asyncio.get_running_loop()
        with watched(), _TaskFactory.installed(loop):
            self._task = loop.create_task(_Steps(work, self, awaited=True), context=context)
            self._check_in(self.limit - self.elapsed)
            try:
                result: T = await outcome_of(self._task)
            except Exception:
                if not self.expired:
                    raise
            finally:
                self._task = None
                self._set_alarm(None)
        if self.expired:
            raise OutOfTime
        return result

    def add(self, seconds: float) -> None:
        self._used += seconds
        if seconds > 0:
            self._check_in(self.limit - self.elapsed)

    def refund(self, seconds: float) -> None:
        self.add(-seconds)

    def end_within(self, seconds: float) -> None:
        if not self._ending:
            self._ending = True
            self._set_alarm(seconds, self._expire)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._settle()
        self._pauses += 1
        try:
            yield
        finally:
            self._settle()
            self._pauses -= 1

    @contextmanager
    def in_thread(self) -> Iterator[None]:
        """Around a call that a thread makes for the trial."""
        started, effort, thread = time.monotonic(), _Effort.now(), threading.get_ident()
        find_clock = getattr(time, "pthread_getcpuclockid", None)  # not on macOS or Windows
        own = {find_clock(thread)} if find_clock else set()
        self._thread_clocks.update(own)
        busy_threads.add(thread)
        try:
            yield
        finally:
            busy_threads.discard(thread)
            self._thread_clocks.difference_update(own)
            self._worked_until = started + effort.own_part(time.monotonic() - started)

    def begin_step(self, now: float, slept_until: float) -> None:
        """A sleep or a thread's work was the trial's own, whoever held the loop meanwhile."""
        if not self._pauses:
            waited = self._unsettled(now)
            self._used += waited
            if (more := max(slept_until, self._worked_until) - self._marked - waited) > 0:
                self._used += more
                self._check_in(self.limit - self._used)
        self._marked, self._stepping = now, True
        if busy_threads:
            self._effort = _Effort.now()

    def end_step(self, now: float, yielded: bool) -> None:
        self._used += self._unsettled(now)
        self._marked, self._marked_free = now, free_time(now)
        self._stepping, self._yielded, self._effort = False, yielded, None

    def _unsettled(self, now: float) -> float:
        if self._pauses:
            return 0.0
        if self._stepping:
            took = now - self._marked
            return self._effort.own_part(took) if self._effort else took
        waited = free_time(now) - self._marked_free
        return min(waited, _TURN_SECONDS) if self._yielded else waited

    def _settle(self) -> None:
        now = time.monotonic()
        self._used += self._unsettled(now)
        self._marked, self._marked_free = now, free_time(now)
        self._effort = self._effort and _Effort.now()

    def _check_in(self, seconds: float) -> None:
        if not self._ending:
            self._set_alarm(seconds, self._check)

    def _check(self) -> None:
        used = self.elapsed
        # A thread that computes holds up the loop too. In a pause its work is the harness's.
        for thread in [] if self._pauses else list(self._thread_clocks):
            with suppress(OSError):
                used = max(used, time.clock_gettime(thread))
        if used < self.limit:
            self._check_in(max(self.limit - used, _RECHECK_SECONDS))
        else:
            self._used += max(0.0, used - self.elapsed)
            self._expire()

    def _expire(self) -> None:
        if self._task:
            self.dropped, self.expired, self._ending = self.expired, True, True
            self._task.cancel()
            self._set_alarm(_TIDY_SECONDS, self._expire)

    def _set_alarm(self, seconds: float | None, ring: Callable[[], None] = lambda: None) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None
        if self._task and seconds is not None:
            self._alarm = self._task.get_loop().call_later(seconds, ring)


async def contained(work: Coroutine[Any, Any, T]) -> T:
    """Foreign code in a task of its own, so that it can raise only ordinary exceptions."""
    steps = _Steps(work, current_clock.get() or Clock(0), awaited=True)
    return await outcome_of(asyncio.create_task(steps))


class _Steps(Coroutine[Any, Any, T]):
    """A task's coroutine, with each step charged to a clock."""

    def __init__(self, work: Coroutine[Any, Any, T], clock: Clock, awaited: bool = False) -> None:
        """`awaited` says that the trial waits for this task, so that its sleeps are the trial's."""
        self._work = work
        self._clock = clock
        self._awaited = awaited
        self._suspended = 0.0

    def send(self, value: Any) -> Any:
        return self._step(self._work.send, value)

    def throw(self, *error: Any) -> Any:
        if self._clock.dropped:
            with suppress(Exception):
                self._work.close()
            raise asyncio.CancelledError
        self._suspended = 0.0
        return self._step(self._work.throw, *error)

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, None, T]:
        return self._work.__await__()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._work, name)  # anyio and debuggers look at a task's frame

    def _step(self, resume: Callable[..., Any], *given: Any) -> Any:
        clock, waits_for = self._clock, True
        now, since, slept = time.monotonic(), self._suspended, 0.0
        if self._awaited and since and now - since > _RECHECK_SECONDS:
            slept = _sleep_of(self._work)
        clock.begin_step(now, since + slept if slept else 0.0)
        try:
            waits_for = resume(*given)
        except (SystemExit, KeyboardInterrupt, GeneratorExit) as error:
            if is_ctrl_c(error):
                raise
            raise ordinary(error) from error  # asyncio would let it end the loop
        finally:
            self._suspended = time.monotonic()
            clock.end_step(self._suspended, yielded=waits_for is None)
        return waits_for


def _sleep_of(work: Any) -> float:
    """The length of the asyncio.sleep in which a coroutine is suspended, or 0."""
    while work is not None:
        if getattr(work, "cr_code", None) is asyncio.sleep.__code__:
            return float(work.cr_frame.f_locals["delay"])
        work = getattr(work, "cr_await", None)
    return 0.0


class _TaskFactory:
    """Puts the tasks that a trial starts on that trial's clock."""

    def __init__(self, earlier: Any) -> None:
        self.earlier = earlier
        self.users = 0

    def __call__(self, loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> Any:
        context = options.get("context")
        clock = current_clock.get() if context is None else context.get(current_clock)
        if clock and asyncio.iscoroutine(work) and not isinstance(work, _Steps):
            work = _Steps(work, clock)
        if self.earlier:
            return self.earlier(loop, work, **options)
        return asyncio.Task(work, loop=loop, **options)

    @classmethod
    @contextmanager
    def installed(cls, loop: asyncio.AbstractEventLoop) -> Iterator[None]:
        found: Any = loop.get_task_factory()
        factory = found if isinstance(found, cls) else cls(found)
        loop.set_task_factory(factory)
        factory.users += 1
        try:
            yield
        finally:
            factory.users -= 1
            if not factory.users:
                loop.set_task_factory(factory.earlier)
