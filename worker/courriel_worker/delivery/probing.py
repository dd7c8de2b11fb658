"""Which held mails to try again, and when. Like `blame`, it reads no clock and no database."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from courriel_worker.delivery.blame import Ledger, is_singled_out

FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 28  # with the time to notice it, under 30

_PROBES_PER_CAUSE = 3
# For one round, so that repeats never crowd out first tries.
_MOST_PROBES = 12
_MOST_TRIALS = 16
_FOLLOWERS_PER_PASS = 4
_MOST_FOLLOWERS = 5000


class Kind(NamedTuple):
    """What makes held mails alike."""

    sender: str
    domain: str | None
    """None for those that met the transport's own trouble."""
    template: str
    cause: str


@dataclass(frozen=True)
class Hold:
    """The held mails of one kind."""

    kind: Kind
    parked: int
    released: int
    """On their way to another try."""
    overdue: int
    """Parked for so long that their next try is their last."""
    held_since: float
    refused_at: float
    """The last refusal of the parked mail that has gone longest without a try."""
    repeated_at: float
    """When one of them was last tried again, or 0."""


def choose_releases(
    holds: Sequence[Hold],
    ledger: Ledger,
    passed: Mapping[Kind, int],
    *,
    now: float,
    started_at: float,
    is_busy: bool,
) -> Counter[Kind]:
    """How many mails of each kind to try now. `passed` counts those that were just accepted.

    While the worker `is_busy` with a backlog, mail that will likely be refused again stays put.
    """
    idle = _in_turn(hold for hold in holds if hold.parked and not hold.released)
    chosen = (
        _probes(holds, idle, now, started_at)
        | _trials([] if is_busy else idle, ledger)
        | _followers(idle, passed)
        | Counter({hold.kind: min(hold.overdue, _MOST_TRIALS) for hold in idle if hold.overdue})
    )
    return chosen & Counter({hold.kind: hold.parked for hold in holds})


def _in_turn(holds: Iterable[Hold]) -> list[Hold]:
    """Senders alternate, so that one tenant's many domains cannot hide another's mail."""
    turns: Counter[str] = Counter()
    ranked = []
    for hold in sorted(holds, key=lambda hold: (hold.repeated_at, hold.refused_at)):
        ranked.append((turns[hold.kind.sender], hold))
        turns[hold.kind.sender] += 1
    return [hold for _, hold in sorted(ranked, key=lambda pair: pair[0])]


def _probes(
    holds: Sequence[Hold], idle: Sequence[Hold], now: float, started_at: float
) -> Counter[Kind]:
    """A few for each cause. Each wait is as long as the trouble has lasted, so the waits double."""
    alike: dict[str, list[Hold]] = defaultdict(list)
    for hold in holds:
        alike[hold.kind.cause].append(hold)
    candidates: dict[str, list[Hold]] = defaultdict(list)
    for hold in idle:
        candidates[hold.kind.cause].append(hold)

    chosen: Counter[Kind] = Counter()
    for cause, ready in candidates.items():
        since = min(hold.held_since for hold in alike[cause])
        last = max(since, *(hold.repeated_at for hold in alike[cause]))
        wait = min(max(last - since, FIRST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
        # A worker that has just started may have new settings, so it does not wait.
        is_due = now >= last + wait or last < started_at
        if is_due and not any(hold.released for hold in alike[cause]):
            chosen += _spread(ready, _PROBES_PER_CAUSE)
        if chosen.total() >= _MOST_PROBES:
            break
    return chosen


def _trials(idle: Sequence[Hold], ledger: Ledger) -> Counter[Kind]:
    """Other mail has passed since these were refused, so one more try settles them."""
    singled_out = [
        hold
        for hold in idle
        if hold.kind.domain
        and is_singled_out(hold.kind.sender, hold.kind.cause, hold.refused_at, ledger)
    ]
    return _spread(singled_out, _MOST_TRIALS)


def _followers(idle: Sequence[Hold], passed: Mapping[Kind, int]) -> Counter[Kind]:
    """Each that passes brings a few more, so the rest soon follow, and a relapse wastes little."""
    total = min(_FOLLOWERS_PER_PASS * sum(passed.values()), _MOST_FOLLOWERS)
    scouts = Counter(hold.kind for hold in idle[:total])
    return scouts | Counter(
        {kind: total * count // sum(passed.values()) for kind, count in passed.items()}
    )


def _spread(holds: Sequence[Hold], count: int) -> Counter[Kind]:
    """One from each in turn, until there are `count`."""
    turns = (hold.kind for turn in range(count) for hold in holds[:count] if turn < hold.parked)
    return Counter(kind for kind, _ in zip(turns, range(count), strict=False))
