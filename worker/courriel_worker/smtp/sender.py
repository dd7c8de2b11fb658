"""Sending claimed mails, one after another on a connection for as long as there are more."""

import time
from collections.abc import Mapping

from courriel.outbox.recipients import RecipientGuard
from courriel.settings import Settings
from courriel_worker.queue.claims import Claim
from courriel_worker.queue.feed import Feed
from courriel_worker.queue.results import failed, handed_back
from courriel_worker.smtp.breaker import Breaker
from courriel_worker.smtp.fates import accepted_fates, conclude, last_words, waiting
from courriel_worker.smtp.rate import Rate
from courriel_worker.smtp.relay import RelayError
from courriel_worker.smtp.replies import Reply, Verdict, classify
from courriel_worker.smtp.session import Parcel, Session
from courriel_worker.smtp.sessions import Sessions

# How long the next mail waits behind one that the relay is slow to accept.
_FOLLOWER_PATIENCE_SECONDS = 1.0


class Sender:
    """Shared by the sending threads."""

    def __init__(
        self, settings: Settings, sessions: Sessions, breaker: Breaker, feed: Feed
    ) -> None:
        self._delays = settings.retry_delays
        self._guard = RecipientGuard(settings)
        self._rate = Rate(settings.max_send_rate) if settings.max_send_rate else None
        self._sessions = sessions
        self._breaker = breaker
        self._feed = feed
        self._submit = feed.recorder.submit
        self._relay_is_quick = False

    def run(self) -> None:
        while claim := self._feed.take():
            self._send(claim)
            self._feed.release()

    def _send(self, claim: Claim) -> None:
        session = self._sessions.reuse()
        while session := session or self._connect(claim):
            again = self._send_run(session, claim)
            if again is None:
                return
            claim, session = again, None

    def _connect(self, claim: Claim) -> Session | None:
        try:
            session = self._sessions.open()
        except RelayError as error:
            self._breaker.trouble(str(error), self._sessions.count)
            self._submit(handed_back(claim, error.message))
            return None
        self._breaker.connected()
        self._feed.wake()
        return session

    def _send_run(self, session: Session, claim: Claim) -> Claim | None:
        """Send a mail and its followers. Returns a claim that needs a new connection."""
        if self._rate and self._feed.stopping.wait(self._rate.seconds_to_turn()):
            self._submit(handed_back(claim))
            parcel = None
        else:
            parcel = self._prepare(session, claim)
        announced = False
        while parcel:
            replies, follower = self._transact(session, parcel, announced)
            words = last_words(parcel.recipients, replies) if replies else {}
            verdicts = set(map(classify, words.values()))
            if Verdict.RELAY in verdicts and Verdict.ACCEPTED not in verdicts:
                if follower:
                    self._feed.put_back(follower.claim)
                trouble = next(r for r in words.values() if classify(r) is Verdict.RELAY)
                return self._recover(session, parcel.claim, trouble)
            self._settle(parcel, words, verdicts)
            session.used = True
            parcel, announced = follower, True
        self._sessions.give_back(session)
        return None

    def _prepare(self, session: Session, claim: Claim) -> Parcel | None:
        """None when the claim is settled without a word to the relay."""
        now = time.monotonic()
        if claim.expires_at is not None and now >= claim.expires_at:
            self._submit(failed(claim, "expired before it could be sent", "expired"))
            return None
        if (body := self._feed.claims.body(claim)) is None:
            self._submit(handed_back(claim))
            return None
        recipients = self._guard.apply(claim.recipients)
        if claim.fates:
            recipients = waiting(claim, recipients)
        is_ascii = body.isascii() and claim.sender.isascii() and "".join(recipients).isascii()
        parcel = Parcel(claim, recipients, body, now, needs_utf8=not is_ascii)
        if not recipients:
            self._conclude(parcel, {})
        elif objection := session.objection(parcel):
            self._conclude(parcel, dict.fromkeys(recipients, objection))
        else:
            return parcel
        return None

    def _transact(
        self, session: Session, parcel: Parcel, announced: bool
    ) -> tuple[list[Reply], Parcel | None]:
        """The replies, or none if we gave up; and the mail whose envelope has gone out behind."""
        replies = session.offer(parcel, announced=announced)
        if replies[-1].code != 354:
            if replies[-1].stage == "DATA" and replies[-1].code < 400:
                session.close()  # it has lost count of our commands
                replies[-1] = Reply("DATA", 0, f"the relay answered DATA with {replies[-1]}")
            session.reset()
            return replies, None
        # From here on, only hanging up can stop the mail.
        if replies[0].code >= 300 or all(reply.code >= 300 for reply in replies[1:-1]):
            session.close()
            return replies, None
        if not self._may_send_body(parcel.claim):
            session.close()
            return [], None

        follower = self._follower(session, parcel)
        session.write_body(parcel, follower)
        written_at = time.monotonic()
        stalled = follower and not session.answers_within(_FOLLOWER_PATIENCE_SECONDS)
        if follower and stalled:
            self._feed.put_back(follower.claim)
            follower = None
        replies.append(session.read("body"))
        self._relay_is_quick = time.monotonic() - written_at < _FOLLOWER_PATIENCE_SECONDS / 2
        if stalled:
            session.close()
        return replies, follower

    def _may_send_body(self, claim: Claim) -> bool:
        if not claim.exposed and not self._feed.recorder.expose(claim, self._sessions.count):
            return False
        return claim.expires_at is None or time.monotonic() < claim.expires_at

    def _follower(self, session: Session, leader: Parcel) -> Parcel | None:
        # Behind a large mail, a saved round trip is not worth a second body in memory.
        is_large = leader.claim.body is None
        if is_large or not session.pipelining or not self._relay_is_quick or self._rate:
            return None
        if self._breaker.probing or not (claim := self._feed.take_next()):
            return None
        return self._prepare(session, claim)

    def _recover(self, session: Session, claim: Claim, trouble: Reply) -> Claim | None:
        session.close()
        self._sessions.give_back(session)
        # Relays drop a connection that has idled, or has carried its share: no cause for alarm.
        if session.used and self._breaker.slots() and not self._feed.stopping.is_set():
            return claim
        if not session.used:
            reason = f"the relay turns mail away: {trouble}"
            self._breaker.trouble(reason, self._sessions.count, claim.id)
        self._submit(handed_back(claim, str(trouble)))
        return None

    def _settle(self, parcel: Parcel, words: Mapping[str, Reply], verdicts: set[Verdict]) -> None:
        claim = parcel.claim
        if not words:
            self._submit(handed_back(claim))
            return
        # A relay that takes only its own domain accepts the archive in bcc, and no customer.
        addressee = classify(next(iter(words.values())))
        if Verdict.ACCEPTED in verdicts and addressee is not Verdict.DOUBTFUL:
            self._breaker.accepted(claim.id)
        elif Verdict.DOUBTFUL in verdicts:
            refusal = str(next(r for r in words.values() if classify(r) is Verdict.DOUBTFUL))
            if not self._breaker.blames_mail(refusal, claim.id):
                result = handed_back(claim, refusal)
                result.fates = accepted_fates(words)
                self._submit(result)
                return
        self._conclude(parcel, words)

    def _conclude(self, parcel: Parcel, words: Mapping[str, Reply]) -> None:
        claim = parcel.claim
        blocked = [address for address in waiting(claim, claim.recipients) if address not in words]
        result = conclude(claim, words, blocked, self._delays)
        result.seconds = round(time.monotonic() - parcel.started_at, 4)
        self._submit(result)
