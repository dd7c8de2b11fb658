"""The worker: claims outbox rows, delivers them and records what happened."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from courriel_worker.embedded import running as running
else:
    # It is imported on first use, so that commands and the studio load only the parts they need.
    def __getattr__(name: str) -> object:
        if name != "running":
            raise AttributeError(f"module 'courriel_worker' has no attribute {name!r}")
        from courriel_worker.embedded import running

        return running
