"""How fast one worker empties a backlog, beside other queues and beside smtplib alone."""

from tests.benchmarks.drain_bench import compare_rates, running_bench

PEERS = {
    "pgqueuer + aiosmtplib": "pgqueuer",
    "django-post-office": "django_post_office",
    "smtplib with no database": "smtplib_threads",
}


def main():
    with running_bench() as bench:
        size = f"{len(bench.message.data) / 1000:.0f} KB"
        compare_rates(
            f"drain, relay 20 ms away, 8 connections, {size}",
            bench.our_rate(2000, delay=0.02),
            {name: bench.peer_rate(peer, 400, delay=0.02) for name, peer in PEERS.items()},
        )
        counts = {"pgqueuer": 6000, "django_post_office": 2000, "smtplib_threads": 16_000}
        compare_rates(
            f"drain, instant relay, {size}",
            bench.our_rate(20_000),
            {name: bench.peer_rate(peer, counts[peer]) for name, peer in PEERS.items()},
        )


if __name__ == "__main__":
    main()
