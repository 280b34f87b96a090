"""Which address and port the table takes, and which it tells phones."""

import socket
import sys

import ifaddr
import pytest

from buckler.errors import BadInput
from buckler.web.server.listening import listen
from buckler.web.shared.addresses import Addresses


@pytest.mark.parametrize(
    ("real", "virtual"),
    [
        ("wlan0", "virbr0"),
        ("en0", "bridge100"),
        ("en0", "utun3"),
        ("Intel(R) Wi-Fi 6 AX201", "VirtualBox Host-Only Ethernet Adapter"),
        ("Realtek PCIe GbE Family Controller", "VMware Virtual Ethernet Adapter for VMnet8"),
    ],
)
def test_a_real_adapter_comes_before_a_virtual_one(monkeypatch, real, virtual):
    found = {"lo": "127.0.0.1", virtual: "192.168.56.1", real: "10.0.0.7"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert Addresses.find(80, lan=True).lan == ("10.0.0.7", "192.168.56.1")


@pytest.mark.parametrize("lan", [False, True])
def test_two_tables_never_share_a_port_where_the_system_would_let_them(monkeypatch, lan):
    class AsOnMacOS(socket.socket):
        """There, every address at once is just one more address, which clashes only with itself."""

        def bind(self, address):
            host, port = address
            super().bind(("127.0.0.2" if host == "0.0.0.0" else host, port))

    if sys.platform == "linux":
        monkeypatch.setattr(socket, "socket", AsOnMacOS)
    with listen(0, lan) as first, pytest.raises(BadInput, match="Can't listen on port"):
        listen(first.getsockname()[1], not lan)
