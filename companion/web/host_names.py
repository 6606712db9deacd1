"""What a host name or an IP address says about where it is."""

import ipaddress
import re
import socket

_LOCAL_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal", ".fritz.box")


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    ip = _ip(host)
    return ip.is_loopback or ip.is_unspecified if ip else host == "localhost" or host.endswith(".localhost")


def is_local_name(host: str) -> bool:
    """No stranger can point such a name at this machine through public DNS."""
    if re.fullmatch(r"[a-z0-9_.-]+", host) and ("." not in host or host.endswith(_LOCAL_ENDINGS)):
        return True
    return _ip(host) is not None or host == socket.gethostname().lower()
