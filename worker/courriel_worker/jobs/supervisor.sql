-- name: end_leases
-- The next sweep then counts a lost lease and queues each job again, as for any worker that died.
UPDATE courriel.outbox SET lease_until = now()
WHERE state = 'sending' AND kind = 'job' AND claimed_by = %(worker_id)s AND lease_until > now()
RETURNING id;
