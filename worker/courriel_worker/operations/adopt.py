"""Taking over the unfinished rows of another environment."""

from dataclasses import dataclass

from courriel.errors import CourrielError
from courriel.outbox.queries import load_queries
from courriel_worker.operations.actions import Operator

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class Adopted:
    adopted: int
    duplicates: list[int]
    """Those that were cancelled, since a row of this environment holds their idempotency key."""


def adopt(operator: Operator, environment: str) -> Adopted:
    if environment == operator.environment:
        raise CourrielError(
            f"this is the {environment} environment already",
            hint="Name the one whose rows are stranded; `courriel doctor` tells which.",
        )
    conn = operator.conn
    values: dict[str, object] = {"theirs": environment, "ours": operator.environment}
    with conn.transaction():
        ids = values["ids"] = [row_id for (row_id,) in conn.execute(_SQL["move_rows"], values)]
        # In ASCII, which a database of any encoding can store.
        operator.record("adopt", ids, f"{environment} -> {operator.environment}")
        conn.execute(_SQL["move_keys"], values)
        duplicates = [row_id for (row_id,) in conn.execute(_SQL["duplicates"], values)]
        operator.cancel_locked(duplicates, "another row holds its idempotency key")
        operator.wake_workers()
    return Adopted(len(ids), duplicates)
