"""Make a Job from --jobs, --scheduler and the output file."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from incparse.cli.console import say
from incparse.jobs.files import is_stream
from incparse.jobs.outputs import STANDARD_STREAM
from incparse.jobs.resuming import Job, resume_folder_for
from incparse.jobs.workers import Workers


@contextmanager
def job_for(jobs: int, scheduler: str | None, output: Path | None = None) -> Iterator[Job]:
    """A job with an output file can be resumed.

    Reserve that file before entering this context, and write it before leaving.
    """
    with ExitStack() as stack:
        workers: Workers = jobs
        if scheduler:
            from incparse.jobs.cluster import DaskCluster

            workers = cluster = stack.enter_context(closing(DaskCluster(scheduler)))
            if not cluster.size():
                say(f"Waiting for a worker. Start one with: dask worker {scheduler}")
        if output is None or output == STANDARD_STREAM or is_stream(output):
            yield Job(workers)
            return
        folder = stack.enter_context(resume_folder_for(output))
        if any(folder.glob("*")):
            say(f"Resuming from {folder}, for batches with the same input, model and options.")
        try:
            yield Job(workers, folder)
        except BaseException:
            if any(folder.glob("*")):
                say(f"Stopped. The same command will resume from {folder}.")
            raise
