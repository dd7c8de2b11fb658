"""What counts as a problem, and how it is told. Every page, probe, command and alert uses this."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from courriel.durations import format_duration
from courriel.outbox.states import State
from courriel_worker.masking import Masked, mask
from courriel_worker.monitoring.rates import Rates

# A mail is often held for a moment, until one more try shows whose fault its refusal was.
HELD_SECONDS = 10
# A provider's throttle pauses a worker for a second or two, which should page no one.
PAUSED_SECONDS = 30
_FEWEST_FAILING = 5
_MOST_TOLD = 5
_MOST_NAMED = 3


class Trouble(StrEnum):
    OVERDUE = "overdue"
    PAUSED = "paused"
    OUTAGE = "outage"
    """Held mails span domains, and nothing has passed since."""
    HELD = "held"
    FAILING = "failing"
    """Half or more of the latest mails, or jobs, went wrong, and most of those failed."""
    DEFERRED = "deferred"
    """The same, but most of those will be retried."""
    BOUNCES = "bounces"
    """Many of a template's mails of the last day bounced."""
    COMPLAINTS = "complaints"
    UNRECORDED = "unrecorded"
    WEBHOOK = "webhook"
    FALLBACK = "fallback"


class Delay(StrEnum):
    """Why due rows wait."""

    STRANDED = "stranded"
    NO_WORKER = "no_worker"
    NO_HANDLER = "no_handler"
    NO_SENDER = "no_sender"
    PAUSED = "paused"
    HELD = "held"
    BEHIND = "behind"


@dataclass(frozen=True)
class Problem:
    name: Trouble
    text: str
    """What is wrong and why, in English. It holds no recipient's address."""
    is_severe: bool = False
    """/health answers 503."""

    # The same facts, for a page in another language.
    count: int = 0
    seconds: float = 0
    detail: str | None = None
    """A reply or an error, as it was written."""
    senders: Sequence[str] = ()
    domains: Sequence[str] = ()
    """Each of these two is empty if the mails have too many different values to name."""
    delays: Sequence[tuple[Delay, str]] = ()
    """Each reason comes with its environment, or for `NO_HANDLER` with its topic."""
    filters: Mapping[str, str] = field(default_factory=dict)
    """The fields of `operations.search.Filters` that find the rows."""
    rates: Rates | None = None


@dataclass(frozen=True)
class LivingWorker:
    name: str
    environment: str
    sends_mail: bool
    topics: list[str]
    started_at: datetime
    seen_at: datetime
    paused_reason: str | None
    paused_seconds: float | None


class Backlog(NamedTuple):
    """The due mails of an environment, or the due jobs of a topic."""

    environment: str
    topic: str | None
    waited: float
    is_held: bool = False


class HeldMails(NamedTuple):
    """The mails that are held for one cause. The lists name only the first few values."""

    environment: str
    cause: str
    reply: str
    rows: int
    waited: float
    lasted: float
    senders: list[str]
    domains: list[str]
    domains_since_last_pass: list[str]
    is_lifting: bool
    """One of them has passed, and none has been refused since."""


class LatestRow(NamedTuple):
    environment: str
    kind: str
    state: str
    cause: str | None
    error: str | None


def overdue(
    backlogs: Sequence[Backlog],
    limit: float,
    workers: Sequence[LivingWorker],
    stranded: Mapping[str, int],
) -> Iterator[Problem]:
    if late := [backlog for backlog in backlogs if backlog.waited > limit]:
        oldest = max(backlog.waited for backlog in late)
        delays = list(dict.fromkeys(_delay(each, workers, stranded) for each in late))[:_MOST_TOLD]
        text = " ".join(
            [
                f"The outbox is overdue: its oldest due row has waited {format_duration(oldest)}.",
                *(_describe_delay(delay, subject, stranded) for delay, subject in delays),
            ]
        )
        yield Problem(Trouble.OVERDUE, mask(text), True, seconds=oldest, delays=delays)


def paused(backlogs: Sequence[Backlog], workers: Sequence[LivingWorker]) -> Iterator[Problem]:
    """A worker stays paused until a mail passes, which is no problem if none waits."""
    waiting = {backlog.environment for backlog in backlogs if backlog.topic is None}
    senders = [each for each in workers if each.sends_mail and each.environment in waiting]
    if first := next((worker for worker in senders if worker.paused_reason), None):
        theirs = [worker for worker in senders if worker.environment == first.environment]
        seconds = min(worker.paused_seconds or 0 for worker in theirs)
        yield Problem(
            Trouble.PAUSED,
            mask(f"Sending is paused: {first.paused_reason}"),
            is_severe=seconds >= PAUSED_SECONDS,
            seconds=seconds,
            detail=first.paused_reason,
            filters={"state": State.QUEUED},
        )


def held(groups: Sequence[HeldMails], is_paused: bool) -> Iterator[Problem]:
    by_environment: dict[str, list[HeldMails]] = defaultdict(list)
    for group in groups:
        # Mails with no domain were held by a fault of the transport, which the pause reports.
        if (group.domains or not is_paused) and not group.is_lifting:
            by_environment[group.environment].append(group)
    for theirs in by_environment.values():
        if len({domain for group in theirs for domain in group.domains_since_last_pass}) > 1:
            yield _outage([group for group in theirs if group.domains_since_last_pass])
            theirs = [group for group in theirs if not group.domains_since_last_pass]
        lasting = [g for g in theirs if g.domains_since_last_pass or g.lasted >= HELD_SECONDS]
        yield from map(_held_by_one_cause, lasting[:_MOST_TOLD])
        if rest := lasting[_MOST_TOLD:]:
            count, seconds = sum(each.rows for each in rest), max(each.lasted for each in rest)
            text = f"{count:,} more are held, for other causes. See `courriel outbox list --held`."
            yield Problem(
                Trouble.HELD, text, count=count, seconds=seconds, filters={"only": "held"}
            )


def going_wrong(latest: Sequence[LatestRow]) -> Iterator[Problem]:
    by_kind: dict[tuple[str, str], list[LatestRow]] = defaultdict(list)
    for row in latest:
        by_kind[row.environment, row.kind].append(row)
    for (_, kind), rows in by_kind.items():
        wrong = [row for row in rows if row.state != State.SENT]
        if len(wrong) >= max(_FEWEST_FAILING, len(rows) / 2):
            [((state, cause), _)] = Counter((row.state, row.cause) for row in wrong).most_common(1)
            error = next(row.error for row in wrong if row.cause == cause)
            has_failed = state == State.FAILED
            text = f"{len(wrong)} of the last {len(rows)} {kind}s failed or were put off: {error}"
            yield Problem(
                Trouble.FAILING if has_failed else Trouble.DEFERRED,
                mask(text),
                count=len(wrong),
                detail=error,
                filters={"state": state, "cause": cause or ""},
            )


def high_rates(every: Sequence[Rates]) -> Iterator[Problem]:
    for rates in [each for each in every if each.bounces_are_high][:_MOST_TOLD]:
        text = f"{_share(rates.bounced, rates)} bounced. Check where its addresses come from."
        yield Problem(Trouble.BOUNCES, text, count=rates.bounced, rates=rates)
    for rates in [each for each in every if each.complaints_are_high][:_MOST_TOLD]:
        text = f"{_share(rates.complained, rates)} were reported as spam. Check who gets it."
        yield Problem(Trouble.COMPLAINTS, text, count=rates.complained, rates=rates)


def _share(count: int, rates: Rates) -> str:
    return (
        f"In the last day, {count:,} of {rates.sent:,} {rates.template} mails "
        f"({count / rates.sent:.1%})"
    )


def fault(name: str, detail: str) -> Problem:
    text = {
        Trouble.UNRECORDED: f"PostgreSQL refused to record the result of {detail}",
        Trouble.FALLBACK: f"Mail leaves through fallback_url: {detail}",
        Trouble.WEBHOOK: f"Alerts do not reach alert_webhook_url: {detail}",
    }[Trouble(name)]
    return Problem(Trouble(name), mask(text), detail=detail)


def describe_stranded(environment: str, count: int) -> str:
    rows = "1 row is" if count == 1 else f"{count:,} rows are"
    return (
        f"{rows} stranded in the environment {environment}, which has no worker. Start one, "
        f"or take over with `courriel outbox adopt {environment}`."
    )


def _outage(groups: Sequence[HeldMails]) -> Problem:
    count, main = sum(group.rows for group in groups), groups[0]
    senders = _few(sorted({sender for group in groups for sender in group.senders}), 1)
    text = (
        f"{_mails(count, senders, ())} held, for several domains, and nothing has passed since. "
        f"The relay says: {mask(main.reply)}"
    )
    return Problem(
        Trouble.OUTAGE,
        Masked(text),
        is_severe=True,
        count=count,
        seconds=max(group.lasted for group in groups),
        detail=main.reply,
        senders=senders,
        filters={"only": "held"},
    )


def _held_by_one_cause(group: HeldMails) -> Problem:
    senders, domains = _few(group.senders, _MOST_NAMED), _few(group.domains, _MOST_NAMED)
    named = senders if senders or domains else [*group.senders[:_MOST_NAMED], "and others"]
    return Problem(
        Trouble.HELD,
        Masked(f"{_mails(group.rows, named, domains)} held. The relay says: {mask(group.reply)}"),
        count=group.rows,
        seconds=group.lasted,
        detail=group.reply,
        senders=senders,
        domains=domains,
        filters={"only": "held", "cause": group.cause},
    )


def _few(values: Sequence[str], most: int) -> Sequence[str]:
    return values if len(values) <= most else []


def _mails(count: int, senders: Sequence[str], domains: Sequence[str]) -> str:
    words = ["1 mail" if count == 1 else f"{count:,} mails"]
    words += [f"from {', '.join(senders)}"] if senders else []
    words += [f"to {', '.join(domains)}"] if domains else []
    return " ".join([*words, "is" if count == 1 else "are"])


def _delay(
    backlog: Backlog, workers: Sequence[LivingWorker], stranded: Mapping[str, int]
) -> tuple[Delay, str]:
    environment = backlog.environment
    theirs = [worker for worker in workers if worker.environment == environment]
    if not theirs:
        return Delay.STRANDED if environment in stranded else Delay.NO_WORKER, environment
    if backlog.topic is not None:
        if not any(backlog.topic in worker.topics for worker in theirs):
            return Delay.NO_HANDLER, backlog.topic
    elif not any(worker.sends_mail for worker in theirs):
        return Delay.NO_SENDER, environment
    elif any(worker.paused_reason for worker in theirs):
        return Delay.PAUSED, environment
    return Delay.HELD if backlog.is_held else Delay.BEHIND, environment


def _describe_delay(delay: Delay, subject: str, stranded: Mapping[str, int]) -> str:
    return {
        Delay.STRANDED: describe_stranded(subject, stranded.get(subject, 0)),
        Delay.NO_WORKER: f"No worker runs in {subject}: start `courriel worker`.",
        Delay.NO_HANDLER: f"No worker has a handler for {subject!r}: see the setting handlers.",
        Delay.NO_SENDER: "No worker sends mail: set smtp_url or provider_url.",
        Delay.PAUSED: "The relay has paused the workers.",
        Delay.HELD: "Some mail is held, since the relay refuses it.",
        Delay.BEHIND: "The workers are behind.",
    }[delay]
