"""Which held mails to try again, and when. Like `blame`, it reads no clock and no database."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from courriel_worker.delivery.blame import Ledger, may_be_blamed

FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 28  # with the time to notice it, under 30

# These limits are for one round, so that repeats never crowd out first tries.
_FEWEST_PROBES, _MOST_PROBES = 3, 12
_MOST_TRIALS = 16
_RELEASED_PER_PASS, _MOST_RELEASED = 4, 5000


class HoldKind(NamedTuple):
    """What makes held mails alike."""

    sender: str
    domain: str | None
    """None for those that met the transport's own trouble."""
    template: str
    cause: str


@dataclass(frozen=True)
class Hold:
    """The held mails of one kind."""

    kind: HoldKind
    parked: int
    released: int
    """How many are on their way to another try. The parked ones wait to be released."""
    held_since: float
    refused_at: float
    """The last refusal of the parked mail that has gone longest without a try."""
    repeated_at: float
    """When one of them was last tried again, or 0."""
    overdue: int = 0
    """How many have been held for so long that their next try is their last."""
    priority: int = 0


def choose_releases(
    holds: Sequence[Hold],
    ledger: Ledger,
    passed: Mapping[HoldKind, int],
    *,
    now: float,
    started_at: float,
    is_busy: bool,
) -> Counter[HoldKind]:
    """How many mails of each kind to try now. `passed` counts those that were just accepted.

    While the worker `is_busy` with a backlog, mail that will likely be refused again stays put.
    """
    idle = _longest_untried_first(holds)
    reasons = [
        _to_probe(holds, idle, now, started_at),
        _to_settle([] if is_busy else idle, ledger),
        _to_follow(idle, passed),
        Counter({hold.kind: min(hold.overdue, _MOST_TRIALS) for hold in idle if hold.overdue}),
    ]
    wanted = {
        hold.kind: min(hold.parked, max(reason[hold.kind] for reason in reasons)) for hold in holds
    }
    return +Counter(wanted)


def _to_probe(
    holds: Sequence[Hold], idle: Sequence[Hold], now: float, started_at: float
) -> Counter[HoldKind]:
    """Try a few mails for each cause, to see whether the trouble is over.

    Each wait is as long as the trouble has lasted so far, so the waits double.
    """
    alike = _by_cause(holds)
    chosen: Counter[HoldKind] = Counter()
    for cause, ready in _by_cause(idle).items():
        since = min(hold.held_since for hold in alike[cause])
        last = max(since, *(hold.repeated_at for hold in alike[cause]))
        wait = min(max(last - since, FIRST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
        # A worker that has just started may have new settings, so it does not wait.
        is_due = now >= last + wait or last < started_at
        if is_due and not any(hold.released for hold in alike[cause]):
            senders = len({hold.kind.sender for hold in ready})
            chosen += _spread(ready, min(max(senders, _FEWEST_PROBES), _MOST_PROBES))
        if chosen.total() >= _MOST_PROBES:
            break
    return chosen


def _to_settle(idle: Sequence[Hold], ledger: Ledger) -> Counter[HoldKind]:
    """Other mail has passed since these were refused, so one more try shows whose fault it is."""
    ready, most = [], _MOST_TRIALS
    for hold in idle:
        room = may_be_blamed(hold.kind.sender, hold.kind.cause, hold.refused_at, ledger)
        if hold.kind.domain and room > 0:
            ready.append(hold)
            most = min(most, room)
    return _spread(ready, most)


def _to_follow(idle: Sequence[Hold], passed: Mapping[HoldKind, int]) -> Counter[HoldKind]:
    """Each that passes brings a few more, so the rest soon follow, and a relapse wastes little."""
    if not (passes := sum(passed.values())):
        return Counter()
    total = min(_RELEASED_PER_PASS * passes, _MOST_RELEASED)
    same_kind = Counter({kind: total * count // passes for kind, count in passed.items()})
    in_turn = _alternating(idle, lambda hold: hold.kind.template)
    others = sorted(in_turn, key=lambda hold: -hold.priority)[:total]
    return same_kind | Counter(hold.kind for hold in others)


def _longest_untried_first(holds: Sequence[Hold]) -> list[Hold]:
    """The holds that have no mail on its way. Senders alternate, so that each gets its tries."""
    senders: dict[str, float] = defaultdict(float)
    for hold in holds:
        senders[hold.kind.sender] = max(senders[hold.kind.sender], hold.repeated_at)
    idle = [hold for hold in holds if hold.parked and not hold.released]
    idle.sort(key=lambda hold: (senders[hold.kind.sender], hold.repeated_at, hold.refused_at))
    return _alternating(idle, lambda hold: hold.kind.sender)


def _alternating(holds: Iterable[Hold], group_of: Callable[[Hold], Hashable]) -> list[Hold]:
    """The first of each group, then the second of each, and so on."""
    seen: Counter[Hashable] = Counter()

    def turn(hold: Hold) -> int:
        seen[group_of(hold)] += 1
        return seen[group_of(hold)]

    return sorted(holds, key=turn)


def _by_cause(holds: Iterable[Hold]) -> dict[str, list[Hold]]:
    groups = defaultdict(list)
    for hold in holds:
        groups[hold.kind.cause].append(hold)
    return groups


def _spread(holds: Sequence[Hold], count: int) -> Counter[HoldKind]:
    """One from each in turn, until there are `count`."""
    turns = [hold.kind for turn in range(count) for hold in holds[:count] if turn < hold.parked]
    return Counter(turns[:count])
