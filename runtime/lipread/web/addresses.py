"""Where the page listens, and the names under which it is reached."""

import contextlib
import errno
import ipaddress
import socket
import sys

from lipread.common.errors import LipreadError, WrongCallError

_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal")
"""No outsider can register a name in these."""
_SIOCGIFADDR = 0x8915


def as_ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host)
    return None


def is_loopback(host: str) -> bool:
    """Any other name counts as public, whatever it resolves to today."""
    return ip.is_loopback if (ip := as_ip(host)) else host.lower() == "localhost"


def own_names() -> set[str]:
    return {socket.gethostname().lower(), *(_short_name() + domain for domain in _HOME_DOMAINS)}


def bind(host: str, port: int) -> socket.socket:
    if not host:
        raise WrongCallError("--host needs an address; 0.0.0.0 stands for all of them")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise LipreadError(
                f"port {port} is in use; stop the other `lipread serve`, or give another --port"
            ) from None
        if isinstance(error, PermissionError):
            raise LipreadError(f"port {port} is reserved; give a --port above 1023") from None
        raise LipreadError(
            f"cannot listen on {host!r}; give --host an address of this machine, or 0.0.0.0"
        ) from None


def page_urls(host: str, port: int) -> list[str]:
    """The one that most devices can reach comes first."""
    everywhere = (ip := as_ip(host)) and ip.is_unspecified
    hosts = [*_interface_addresses(), f"{_short_name()}.local"] if everywhere else [host]
    return [f"http://{f'[{name}]' if ':' in name else name}:{port}/" for name in hosts]


def _short_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def _interface_addresses() -> list[str]:
    """Asked of the kernel, since Pi OS resolves its own name to 127.0.1.1."""
    if sys.platform != "linux":
        return []
    import fcntl

    found = []
    with socket.socket(type=socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):  # The interface has no address.
                answer = fcntl.ioctl(handle, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                found.append(socket.inet_ntoa(answer[20:24]))
    return [address for address in found if not is_loopback(address)]
