"""The names that the server answers to."""

import re
import socket
from ipaddress import ip_address
from typing import NamedTuple, Self

import ifaddr

LOOPBACK = "127.0.0.1"
# What containers, virtual machines and VPNs call their adapters, on Linux, macOS and Windows.
_VIRTUAL = re.compile(
    r"^(br-|bridge|cni|docker|lx[cd]br|podman|tap|u?tun|veth|virbr|wg|zt)"
    r"|hamachi|hyper-v|tailscale|vbox|virtual|vmnet|vmware|vpn|wireguard|zerotier",
    re.IGNORECASE,
)


class Addresses(NamedTuple):
    port: int
    lan: tuple[str, ...] | None = None
    """This computer's addresses on its networks, or None while it listens on loopback alone."""

    @classmethod
    def find(cls, port: int, lan: bool) -> Self:
        if not lan:
            return cls(port)
        virtual = {
            ip.ip: bool(_VIRTUAL.search(adapter.nice_name))
            for adapter in ifaddr.get_adapters()
            for ip in adapter.ips
            if isinstance(ip.ip, str)
            and not (ip_address(ip.ip).is_loopback or ip_address(ip.ip).is_link_local)
        }
        # Home routers hand out 192.168, and containers and VPNs mostly take the other ranges.
        ranked = sorted(virtual, key=lambda ip: (virtual[ip], not ip.startswith("192.168."), ip))
        return cls(port, tuple(ranked))

    @property
    def hosts(self) -> list[str]:
        hosts = [LOOPBACK, "localhost"]
        if self.lan is None:
            return hosts
        name = socket.gethostname()
        return [*hosts, *self.lan, name, f"{name.partition('.')[0]}.local"]

    @property
    def local(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def shared(self) -> list[str]:
        """Where other devices can reach it, the likeliest first; or else where this one can."""
        return [f"http://{ip}:{self.port}" for ip in self.lan or ()] or [self.local]
