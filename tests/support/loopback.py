"""Stops this process from looking up or reaching any host but itself."""

import ipaddress
import os
import sys

STRAYS = []


def is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "localhost")


def audit(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.bind") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if not is_local(host):
        STRAYS.append(host)
        if report := os.environ.get("LOOPBACK_STRAYS"):
            with open(report, "a") as file:  # noqa: PTH123
                print(host, file=file)
        raise PermissionError(f"{host} is beyond loopback")


def enforce():
    sys.addaudithook(audit)
