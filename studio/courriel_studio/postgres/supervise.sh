# Runs a server for as long as standard input stays open. The kernel closes that pipe however its
# holder dies, SIGKILL included, on Linux and macOS alike.
# Usage: sh supervise.sh SOCKET_FOLDER COMMAND...
sockets=$1
shift
exec 3<&0
"$@" 3<&- &
server=$!
{
    # A line asks for a stop. No line means that the holder died, and cannot tidy up.
    read -r _ <&3 || rm -rf "$sockets"
    # Repeated, since a server that is still loading ignores the signal.
    while kill -INT "$server" 2>/dev/null; do sleep 0.1; done
} >/dev/null &
watcher=$!
wait "$server"
kill "$watcher" 2>/dev/null
