"""One try at one mail: from the replies, to each recipient's fate and the row's next state."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from courriel.outbox.states import Fate, State
from courriel_worker.delivery.blame import Doubt, Ruling
from courriel_worker.masking import subject_of, without_mailbox, without_subject
from courriel_worker.queue.claims import Claim, RecipientFate
from courriel_worker.queue.results import Result, cancelled, failed, handed_back, retried
from courriel_worker.transports.seam import Parcel, Replies, Reply, Verdict

_BLOCKED = "blocked: no recipient is in allowed_recipients"
_ADDRESS = re.compile(r"[^\s<>,]+@[^\s<>,]+")
# A reply of only these words and a queue id cannot quote the subject, so that need not be decoded.
_ROUTINE_ACCEPTANCE = re.compile(
    r"2\d\d(?: 2\.\d\.\d)?(?: (?:ok|queued|as|accepted):?)+"
    r"(?: (?:id=)?(?=\S*[a-z])(?=\S*\d)[\w-]{10,})?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(eq=False, slots=True)
class Attempt:
    claim: Claim
    parcel: Parcel
    """Addressed to those who have no reply yet. A relay may take them in several transactions."""
    began_at: float
    replies: Replies = field(default_factory=dict)
    first: dict[Verdict, tuple[str, Reply]] = field(default_factory=dict)
    """For each verdict, the first recipient that drew it."""
    ended_at: float = 0
    transport: str | None = None
    """The name of the transport that replied."""
    provider_ids: tuple[str, ...] = ()

    def hear(self, replies: Replies, now: float) -> None:
        """Keep the replies, without their secrets. Untried recipients stay in the parcel."""
        parcel, untried = self.parcel, []
        subject = None
        for address in parcel.recipients:
            reply = replies[address]
            if reply.verdict is Verdict.UNTRIED:
                untried.append(address)
                continue
            if not _ROUTINE_ACCEPTANCE.fullmatch(reply.text):
                subject = subject_of(parcel.data) if subject is None else subject
                reply = _discreet(reply, subject, address)
            if reply.provider_id and reply.provider_id not in self.provider_ids:
                self.provider_ids += (reply.provider_id,)
            self.replies[address] = reply
            self.first.setdefault(reply.verdict, (address, reply))
        self.parcel = parcel.only_for(untried)
        self.ended_at = now

    @property
    def has_passed(self) -> bool:
        """Whether it shows that the transport takes this sender's mail.

        An accepted copy in bcc does not show that if the others were refused. A relay that takes
        only its own domain accepts the company's archive, and still no customer.
        """
        if Verdict.ACCEPTED not in self.first or Verdict.IN_DOUBT not in self.first:
            return Verdict.ACCEPTED in self.first
        head = self.parcel.data.partition(b"\r\n\r\n")[0].decode(errors="replace")
        shown = set(_ADDRESS.findall(head.lower()))
        verdicts = {each.verdict for to, each in self.replies.items() if to.lower() in shown}
        return Verdict.ACCEPTED in verdicts or Verdict.IN_DOUBT not in verdicts

    @property
    def doubt(self) -> Doubt | None:
        """The refusal that needs a ruling, unless another reply decides what comes next."""
        first, claim = self.first, self.claim
        is_decided = Verdict.UNANSWERED in first or Verdict.TRANSPORTS_FAULT in first
        if Verdict.IN_DOUBT not in first or is_decided or self.has_passed:
            return None
        address, reply = first[Verdict.IN_DOUBT]
        before = claim.refused_at if reply.cause == claim.cause else None
        domain = domain_of(address)
        return Doubt(
            claim.id, claim.sender, domain, reply.cause, self.ended_at, before, claim.held_since
        )

    def conclude(self, delays: Sequence[timedelta], ruling: Ruling | None = None) -> Result:
        """The result to record. If the attempt has a `doubt`, give the judge's ruling on it."""
        # If one recipient has the mail, a refusal of another is about that other recipient.
        ruling = ruling or (Ruling.OWN if self.has_passed else Ruling.HOLD)
        claim, fates = self.claim, self._fates(ruling)
        trouble = self.first.get(Verdict.TRANSPORTS_FAULT)
        doubt = self.first.get(Verdict.IN_DOUBT)
        if Verdict.UNANSWERED in self.first:
            # Each such try may have delivered a copy, so their number must be limited.
            result = self._spend_attempt(fates, delays)
        elif trouble:
            result = _held(claim, trouble[1], None)
        elif doubt and ruling is Ruling.HOLD:
            result = _held(claim, doubt[1], domain_of(doubt[0]))
        elif doubt and ruling is Ruling.GIVE_UP:
            result = failed(claim, f"held for three days: {doubt[1].text}", doubt[1].cause)
        elif self.parcel.recipients:
            result = handed_back(claim)  # it was cut short
        else:
            result = self._spend_attempt(fates, delays)
        if trouble or doubt:
            result.refused_at = self.ended_at
        result.fates, result.seconds = fates, round(max(0, self.ended_at - self.began_at), 4)
        result.transport, result.provider_ids = self.transport, self.provider_ids
        return result

    def _fates(self, ruling: Ruling) -> dict[str, RecipientFate]:
        fates: dict[str, RecipientFate] = {
            address: {"fate": _fate(reply, ruling), "reply": reply.text}
            for address, reply in self.replies.items()
        }
        claim, untried = self.claim, self.parcel.recipients
        for address, reason in (claim.suppressed or {}).items():
            fates.setdefault(address, {"fate": Fate.SUPPRESSED, "reply": reason})
        for address in claim.recipients:
            if address not in fates and address not in claim.settled and address not in untried:
                fates[address] = {"fate": Fate.BLOCKED, "reply": None}
        return fates

    def _spend_attempt(
        self, fates: dict[str, RecipientFate], delays: Sequence[timedelta]
    ) -> Result:
        by_fate: dict[Fate, Reply] = {}
        for address, reply in self.replies.items():
            by_fate.setdefault(fates[address]["fate"], reply)
        earlier = {each["fate"]: each["reply"] for each in self.claim.settled.values()}
        accepted, refusal = by_fate.get(Fate.ACCEPTED), by_fate.get(Fate.REFUSED)
        if deferral := by_fate.get(Fate.DEFERRED):
            return retried(self.claim, deferral.text, deferral.cause, delays)
        if accepted or Fate.ACCEPTED in earlier:
            error = refusal.text if refusal else earlier.get(Fate.REFUSED)
            return Result(self.claim, State.SENT, accepted.text if accepted else error, error)
        if refusal:
            return failed(self.claim, refusal.text, refusal.cause)
        if suppressed := self.claim.suppressed:
            reasons = ", ".join(sorted(set(suppressed.values())))
            text = f"not sent: whoever still waited for it is suppressed ({reasons})"
            return cancelled(self.claim, text, "suppressed")
        return failed(self.claim, _BLOCKED, "blocked")


def domain_of(address: str) -> str:
    return address.rpartition("@")[2].lower()


def _fate(reply: Reply, ruling: Ruling) -> Fate:
    if reply.verdict is Verdict.ACCEPTED:
        return Fate.ACCEPTED
    is_own = reply.verdict is Verdict.MAILS_FAULT or (
        reply.verdict is Verdict.IN_DOUBT and ruling is not Ruling.HOLD
    )
    return Fate.REFUSED if is_own and reply.permanent else Fate.DEFERRED


def _held(claim: Claim, reply: Reply, domain: str | None) -> Result:
    return Result(
        claim, State.QUEUED, error=reply.text, cause=reply.cause, is_held=True, held_domain=domain
    )


def _discreet(reply: Reply, subject: str, recipient: str) -> Reply:
    text = without_mailbox(without_subject(reply.text, subject), recipient)
    if text == reply.text:
        return reply
    # A cause is made of the reply's first words, so it may hold some of those that are now hidden.
    kept = [word for word in reply.cause.split() if word in text.partition("[subject]")[0]]
    return reply._replace(text=text, cause=" ".join(kept) or "refused")
