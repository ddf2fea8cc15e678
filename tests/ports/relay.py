#!/usr/bin/env python3
"""Passes UDP to a server on loopback, but for one outage. Prints its own port.

Usage: relay.py SERVER_PORT OUTAGE_FROM OUTAGE_TO END, in seconds from the first datagram.
If the outage has no length, it also prints the bytes a second that the server sent from then to the end.
"""
import select
import socket
import sys
import time


def bound_socket() -> socket.socket:
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    made.bind(("127.0.0.1", 0))
    return made


def main() -> None:
    server_port, outage_from, outage_to, end = map(int, sys.argv[1:])
    front = bound_socket()
    print(front.getsockname()[1], flush=True)
    select.select([front], [], [], end)
    start = time.monotonic()
    backs: dict[tuple[str, int], socket.socket] = {}
    sent = 0
    while time.monotonic() - start < end:
        for ready in select.select([front, *backs.values()], [], [], 0.1)[0]:
            data, sender = ready.recvfrom(65536)
            if outage_from <= time.monotonic() - start < outage_to:
                continue
            if ready is not front:
                sent += len(data) if time.monotonic() - start >= outage_to else 0
                front.sendto(data, next(client for client, back in backs.items() if back is ready))
                continue
            if sender not in backs:
                backs[sender] = bound_socket()
            backs[sender].sendto(data, ("127.0.0.1", server_port))
    if outage_from == outage_to:
        print(sent // (end - outage_to))


main()
