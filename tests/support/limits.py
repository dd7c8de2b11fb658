"""The system's own limits, as a full disk or a crowded machine would impose them."""

import resource
from contextlib import contextmanager


@contextmanager
def limited(kind, most):
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (most, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, before)
