"""The addresses at which phones can reach this machine, best first."""

import ipaddress
import re
import socket
from collections.abc import Iterable

import ifaddr

from companion.web.host_names import is_loopback

_VIRTUAL = re.compile(
    r"docker|^br-|^veth|^virbr|^lxc|^lxd|^cni|^podman|^flannel|^tun|^tap|^utun|^wg|^zt|^ppp|^bridge|"
    r"vpn|tailscale|wireguard|zerotier|wintun|vmnet|vmware|vbox|virtualbox|hyper-v|vethernet|wsl|virtual|bluetooth",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wlan|wireless|802\.11", re.IGNORECASE)
EVERY_INTERFACE = ("0.0.0.0", "::", "")


def interfaces() -> list[tuple[str, str]]:
    """Read from the system and not from a route, so it works with no way to the internet."""
    listed = ((card.nice_name, ip.ip) for card in ifaddr.get_adapters() for ip in card.ips)
    return [(name, ip) for name, ip in listed if isinstance(ip, str) and is_assigned(ip)]


def is_assigned(ip: str) -> bool:
    """Windows lists an adapter that is down with its old address, but lets nobody bind to it."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.bind((ip, 0))
        except OSError:
            return False
    return True


def ranked(found: Iterable[tuple[str, str]]) -> list[str]:
    """Wi-Fi, then cables, then containers and tunnels."""

    def rank(interface: tuple[str, str]) -> tuple[bool, ...]:
        name, ip = interface[0], ipaddress.ip_address(interface[1])
        return bool(_VIRTUAL.search(name)), ip.is_link_local, not _WIRELESS.search(name), not ip.is_private

    return [ip for _, ip in sorted(found, key=rank) if not is_loopback(ip)]


def base_urls(host: str, port: int, public_url: str | None) -> list[str]:
    if public_url:
        return [public_url]
    hosts = (ranked(interfaces()) or ["127.0.0.1"]) if host in EVERY_INTERFACE else [host]
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]
