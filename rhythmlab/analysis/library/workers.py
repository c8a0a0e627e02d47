"""Sharing long work among the processor's cores. Short work starts no other process."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

WORTH_SHARING_S = 1.0
"""Starting another process takes about a third of this."""
MOST_WORKERS = 7


def share_out(work: Callable[[Job], Answer], jobs: Sequence[Job]) -> Iterator[tuple[Job, Answer]]:
    """Each job with its answer, in any order. `work` and the jobs must be picklable."""
    start, may_share = time.perf_counter(), True
    for done, job in enumerate(jobs, 1):
        yield job, work(job)
        spent = time.perf_counter() - start
        if may_share and spent > 0.1 and spent / done * (len(jobs) - done) > WORTH_SHARING_S:
            if count := _spare_cores():
                yield from _with_workers(work, jobs[done:], count)
                return
            may_share = False


def _spare_cores() -> int:
    try:
        import loky
    except ImportError:  # A Python in a browser has no processes.
        return 0
    return min(int(loky.cpu_count()) - 1, MOST_WORKERS)


def _with_workers(
    work: Callable[[Job], Answer], jobs: Sequence[Job], count: int
) -> Iterator[tuple[Job, Answer]]:
    """The workers take jobs from the front, and this process from the back, until they meet."""
    import loky  # Unlike multiprocessing, it is safe in a kernel and in a script with no guard.

    pool = loky.ProcessPoolExecutor(count, env={"OMP_NUM_THREADS": "1"})
    waiting = list(jobs)
    given: dict[Future[Answer], Job] = {}
    try:
        while waiting or given:
            while len(waiting) > len(given) and len(given) < 2 * count:
                job = waiting.pop(0)
                given[pool.submit(work, job)] = job
            if waiting:
                job = waiting.pop()
                yield job, work(job)
            for future in [future for future in given if future.done() or not waiting]:
                yield given.pop(future), future.result()
    except loky.BrokenProcessPool:  # A worker was stopped, perhaps for lack of memory.
        raise MemoryError("A process that was reading plays was stopped.") from None
    finally:
        pool.shutdown(kill_workers=True)
