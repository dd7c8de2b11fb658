"""From the replies to one mail, to the fate of each recipient and the row's next state."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from courriel_worker.queue.claims import Claim, Fate
from courriel_worker.queue.results import Result, failed, retried
from courriel_worker.smtp.replies import Reply, Verdict, classify

_FATES = {
    Verdict.ACCEPTED: "accepted",
    Verdict.DEFERRED: "deferred",
    Verdict.RELAY: "deferred",
    Verdict.REFUSED: "refused",
    Verdict.DOUBTFUL: "refused",
}
_BLOCKED = "blocked: no recipient is in allowed_recipients"


def last_words(recipients: Sequence[str], replies: Sequence[Reply]) -> dict[str, Reply]:
    """For each recipient, the reply that settles it: the first that is not a go-ahead."""
    mail, last = replies[0], replies[-1]
    if not 200 <= mail.code < 300:
        return dict.fromkeys(recipients, mail)
    own = [reply for reply in replies if reply.stage == "RCPT"]
    own += [last] * (len(recipients) - len(own))
    return {
        address: last if 200 <= reply.code < 300 else reply
        for address, reply in zip(recipients, own, strict=True)
    }


def waiting(claim: Claim, addresses: Sequence[str]) -> tuple[str, ...]:
    """Those that no earlier attempt has settled."""
    settled = {a for a, fate in claim.fates.items() if fate["fate"] in ("accepted", "refused")}
    return tuple(address for address in addresses if address not in settled)


def accepted_fates(words: Mapping[str, Reply]) -> dict[str, Fate]:
    return {
        address: {"fate": "accepted", "reply": str(reply)}
        for address, reply in words.items()
        if classify(reply) is Verdict.ACCEPTED
    }


def conclude(
    claim: Claim, words: Mapping[str, Reply], blocked: Sequence[str], delays: Sequence[timedelta]
) -> Result:
    fates: dict[str, Fate] = {address: {"fate": "blocked", "reply": None} for address in blocked}
    by_fate: dict[str, Reply] = {}
    for address, reply in words.items():
        fate = _FATES[classify(reply)]
        fates[address] = {"fate": fate, "reply": str(reply)}
        by_fate.setdefault(fate, reply)

    earlier = {fate["fate"]: fate["reply"] for fate in claim.fates.values()}
    accepted, refusal = by_fate.get("accepted"), by_fate.get("refused")
    if deferral := by_fate.get("deferred"):
        result = retried(claim, str(deferral), deferral.cause, delays)
    elif accepted or "accepted" in earlier:
        error = str(refusal) if refusal else earlier.get("refused")
        result = Result(claim, "sent", reply=str(accepted) if accepted else error, error=error)
    elif refusal:
        result = failed(claim, str(refusal), refusal.cause)
    else:
        result = failed(claim, _BLOCKED, "blocked")
    result.fates = fates
    return result
