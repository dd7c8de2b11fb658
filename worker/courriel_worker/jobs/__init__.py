"""Running the handlers of jobs, in this process or in a child of it."""

from courriel_worker.jobs.loading import load_handlers
from courriel_worker.jobs.local import LocalJobs
from courriel_worker.jobs.supervisor import JobProcess

__all__ = ["JobProcess", "LocalJobs", "load_handlers"]
