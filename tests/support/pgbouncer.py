"""PgBouncer in transaction mode, with fewer server connections than it has clients."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict

from tests.support.processes import Process, free_port
from tests.support.programs import find


@contextmanager
def running_pgbouncer(postgres, database_url):
    name, port = conninfo_to_dict(database_url)["dbname"], free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        config = Path(folder, "pgbouncer.ini")
        config.write_text(
            f"[databases]\n{name} = host={postgres.socket_folder} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 3\n"
            "server_round_robin = 1\n"
        )
        # It refuses to run as root, and must be able to reach the server's private socket.
        user = ["--user", postgres.socket_folder.owner()] if os.geteuid() == 0 else []
        with Process([find("pgbouncer"), *user, config], ready="process up"):
            yield f"postgresql://postgres@127.0.0.1:{port}/{name}"
