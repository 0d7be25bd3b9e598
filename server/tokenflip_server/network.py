"""The addresses at which a server can be reached, from this machine and from a phone."""

import re
import socket
from ipaddress import ip_address

import psutil

EVERYWHERE = ("", "0.0.0.0", "::")
# Adapters for containers, virtual machines and VPNs, as Linux, macOS and Windows name them.
VIRTUAL = re.compile(
    r"docker|br-|veth|virbr|lx[cd]|vbox|virtualbox|vmnet|vmware|u?tun|tap|wg|tailscale", re.I
)


def origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def phone_origin(host: str, port: int) -> str | None:
    """Where a phone finds a server that listens on `host`, unless only this machine can reach it."""
    address = _network_address() if host in EVERYWHERE else host
    return origin(address, port) if address and not is_loopback(address) else None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().rpartition(".")[2] == "localhost"


def _network_address() -> str | None:
    """Asked afresh each time, since a laptop moves between networks."""
    up = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    ranked = [
        (bool(VIRTUAL.match(name)), not one.address.startswith("192.168."), not ip.is_private, one.address)
        for name, addresses in psutil.net_if_addrs().items()
        for one in addresses
        if name in up and one.family == socket.AF_INET
        if not ((ip := ip_address(one.address)).is_loopback or ip.is_link_local)
    ]
    return min(ranked)[-1] if ranked else None
