"""Names under .test are known only to the proxy here, which joins them to loopback."""

import asyncio
import base64
import contextlib
import socket
import ssl
import sys
from datetime import UTC, datetime, timedelta

import httpx
import pytest
import trustme
from aiohttp import web

from app.buyerkiosk import network
from app.buyerkiosk.ably import sdk
from app.buyerkiosk.client import Client
from app.core.errors import Cause, ServerError
from app.practice.ably import PracticeAbly
from tests.buyerkiosk.ably.listening import API_KEY, problem_of
from tests.support.clocks import until

NAME = "service.test"


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """One that this PC trusts."""
    authority = trustme.CA()
    network.tls_context.cache_clear()
    if sys.platform == "linux":
        authority.cert_pem.write_to_path(tmp_path / "roots.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots.pem"))
    else:
        authority.configure_trust(network.tls_context())
    yield authority
    network.tls_context.cache_clear()


def serving(authority, *names, **dates):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*(names or (NAME, "localhost")), **dates).configure_cert(context)
    return context


class Proxy:
    def __init__(self):
        self.heads, self.open, self.status = [], 0, 200

    async def serve(self, reader, writer):
        self.open += 1
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
            self.heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
            if self.status:
                writer.write(f"HTTP/1.1 {self.status} Proxy\r\n\r\n".encode())
            if self.status == 200:
                port = int(self.heads[-1].split()[1].rpartition(":")[2])
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(self.pipe(reader, far_writer), self.pipe(far_reader, writer))
            else:
                await reader.read()
        self.open -= 1

    async def pipe(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)


@pytest.fixture
async def proxy(monkeypatch):
    proxy = Proxy()
    async with await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as proxy.server:
        proxy.address = f"127.0.0.1:{proxy.server.sockets[0].getsockname()[1]}"
        monkeypatch.setenv("HTTPS_PROXY", f"http://{proxy.address}")
        yield proxy
        await until(lambda: not proxy.open, timeout=5)


async def websocket(tls, host="localhost"):
    async with PracticeAbly(tls=tls) as ably:
        return await problem_of(ably, endpoint=f"wss://{host}:{ably.endpoint.split(':')[2]}")


async def token(tls, host="localhost"):
    async with PracticeAbly(tls=tls) as ably:
        ably.token_form = "request"
        at = f"{host}:{ably.endpoint.split(':')[2]}"
        return await problem_of(ably, endpoint=f"wss://{at}", auth_url=f"https://{at}/auth")


async def upload(tls, host="localhost"):
    async def accept(request):
        return web.json_response({"success": 1, "failed": 0})

    app = web.Application()
    app.router.add_post("/lines", accept)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    client = Client(f"https://{host}:{runner.addresses[0][1]}", "pc1", API_KEY)
    try:
        assert await client.send_lines("/lines", b"[{}]", 1) == 0
    except ServerError as error:
        return error.problem
    finally:
        await client.aclose()
        await runner.cleanup()
        await asyncio.sleep(0.01)


each_way = pytest.mark.parametrize("call", [websocket, token, upload])


@each_way
async def test_a_certificate_that_the_pc_trusts_is_accepted(call, authority):
    assert await call(serving(authority)) is None


@each_way
@pytest.mark.parametrize("sent", ["with_root", "alone"])
async def test_an_untrusted_certificate_is_named(call, authority, sent):
    stranger = trustme.CA()
    tls = serving(stranger)
    if sent == "with_root":
        stranger.configure_trust(tls)
    assert (await call(tls)).cause is Cause.CERTIFICATE


@each_way
@pytest.mark.parametrize("days", [-30, 30])
async def test_a_certificate_outside_its_dates_points_to_the_clock(call, authority, days):
    start = datetime.now(UTC) + timedelta(days=days)
    tls = serving(authority, not_before=start, not_after=start + timedelta(days=1))
    assert (await call(tls)).cause is Cause.CLOCK


@each_way
async def test_another_sites_certificate_points_to_a_sign_in_page(call, authority):
    assert (await call(serving(authority, "portal.test"))).cause is Cause.PORTAL


@each_way
async def test_a_plain_web_server_in_place_of_tls_points_to_a_sign_in_page(call):
    assert (await call(None)).cause is Cause.PORTAL


@each_way
async def test_traffic_goes_through_the_proxy_with_its_password(
    call, authority, proxy, monkeypatch
):
    monkeypatch.setenv("HTTPS_PROXY", f"till:secret@{proxy.address}")
    assert await call(serving(authority), NAME) is None
    assert len(proxy.heads) == (3 if call is token else 1)
    for head in proxy.heads:
        assert head.startswith(f"CONNECT {NAME}:")
        assert base64.b64encode(b"till:secret").decode() in head


@each_way
async def test_an_inspecting_proxys_untrusted_certificate_is_named(call, authority, proxy):
    firewall = trustme.CA()
    tls = serving(firewall)
    firewall.configure_trust(tls)
    assert (await call(tls, NAME)).cause is Cause.CERTIFICATE


@each_way
@pytest.mark.parametrize(("status", "words"), [(407, "asks for a password"), (403, "not connect")])
async def test_a_proxy_that_refuses_is_named(call, authority, proxy, status, words):
    proxy.status = status
    assert words in (await call(serving(authority), NAME)).title


@each_way
async def test_a_proxy_that_is_off_is_named(call, authority, proxy):
    proxy.server.close()
    assert "proxy cannot be reached" in (await call(serving(authority), NAME)).title


@each_way
async def test_a_socks_proxy_is_named_and_not_gone_round(call, authority, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks5://127.0.0.1:9")
    assert "not the address of an HTTP proxy" in (await call(serving(authority), NAME)).title


@pytest.mark.parametrize("call", [websocket, token])
async def test_a_silent_proxy_times_out_and_its_socket_is_closed(
    call, authority, proxy, monkeypatch
):
    monkeypatch.setattr(sdk, "TIMEOUT", 0.3)
    proxy.status = None
    assert "did not answer in time" in (await call(serving(authority), NAME)).title


@each_way
async def test_a_name_that_cannot_be_looked_up_is_named(call, authority, monkeypatch):
    def offline(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", offline)
    monkeypatch.setenv("NO_PROXY", "*")
    assert "cannot look up" in (await call(serving(authority), NAME)).title


@pytest.mark.parametrize(
    ("url", "proxied"),
    [
        ("https://shop.test/api", True),
        ("wss://shop.test?key=a", True),
        ("https://inside.test:8443", False),
        ("wss://till.inside.test", False),
        ("http://127.0.0.1:8000", False),
        ("ws://[::1]:8000", False),
        ("https://localhost", False),
    ],
)
def test_the_proxy_is_not_used_for_its_exceptions_or_this_pc(monkeypatch, url, proxied):
    monkeypatch.setenv("HTTPS_PROXY", "127.0.0.1:3128")
    monkeypatch.setenv("NO_PROXY", "inside.test")
    assert network.proxy_for(url) == ("http://127.0.0.1:3128" if proxied else None)


@pytest.mark.parametrize(
    ("host", "excepted"),
    [("till", True), ("a.shop.test", True), ("exact.test", True), ("exact.test.other", False)],
)
def test_windows_list_of_exceptions_is_understood(host, excepted):
    assert network.is_excepted(host, "*.Shop.test; https://exact.test:443;;<local>") is excepted


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (0x800B0101, Cause.CLOCK),
        (0x800B010F, Cause.PORTAL),
        (0x800B0109, Cause.CERTIFICATE),
        (None, Cause.CERTIFICATE),
    ],
)
def test_windows_certificate_errors_are_told_apart_by_code_in_any_language(code, cause):
    inner = ssl.SSLCertVerificationError("Ein erforderliches Zertifikat ...")
    if code:
        inner.verify_code = code
    outer = httpx.ConnectError("")
    outer.__cause__ = ExceptionGroup("", [inner])
    assert network.diagnose(outer, "Ably").cause is cause


@pytest.mark.parametrize("kind", [OSError, ValueError, httpx.ProxyError, httpx.ReadTimeout])
def test_an_errors_own_words_are_never_quoted(kind):
    url = "wss://127.0.0.1?key=hush"
    assert "hush" not in str(network.diagnose(kind(url), "Ably", url))
