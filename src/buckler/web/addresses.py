"""The names that the server answers to."""

import socket
from ipaddress import ip_address
from typing import NamedTuple, Self

import ifaddr

LOOPBACK = "127.0.0.1"


class Addresses(NamedTuple):
    port: int
    lan: tuple[str, ...] | None = None
    """This computer's addresses on its networks, or None while it listens on loopback alone."""

    @classmethod
    def find(cls, port: int, lan: bool) -> Self:
        if not lan:
            return cls(port)
        own = {
            ip.ip
            for adapter in ifaddr.get_adapters()
            for ip in adapter.ips
            if isinstance(ip.ip, str)
            and not (ip_address(ip.ip).is_loopback or ip_address(ip.ip).is_link_local)
        }
        # Home routers hand out 192.168, and containers and VPNs mostly take the other ranges.
        return cls(port, tuple(sorted(own, key=lambda ip: (not ip.startswith("192.168."), ip))))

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
