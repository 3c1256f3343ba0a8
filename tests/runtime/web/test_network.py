"""`--host 0.0.0.0`, from another machine: two network namespaces, joined to nothing else."""

import contextlib
import os
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.runtime.conversation.support import program
from tests.runtime.web.browsing import OFFLINE
from tests.runtime.web.test_serve import LIPREAD, NO_CAMERA

PI, PHONE = "192.0.2.1", "192.0.2.2"


@contextlib.contextmanager
def namespace(*unshare):
    """The command that runs a program in it, and the process that keeps it alive."""
    command = [*unshare, "sh", "-c", "echo ready; read _"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system does not let users make network namespaces")
        enter = [program("nsenter"), f"--target={holder.pid}", "--user", "--net"]
        yield [*enter, "--preserve-credentials"], holder.pid


@pytest.fixture
def machines():
    ip, unshare = program("ip"), program("unshare")
    with (
        namespace(unshare, "--map-root-user", "--net") as (pi, _),
        namespace(*pi, unshare, "--net") as (phone, phone_id),
    ):
        cable = f"link add eth0 type veth peer name wlan0 netns {phone_id}"
        subprocess.run([*pi, ip, *cable.split()], check=True)
        for machine, device, address in ((pi, "eth0", PI), (phone, "wlan0", PHONE)):
            for line in (f"address add {address}/24 dev {device}", f"link set {device} up"):
                subprocess.run([*machine, ip, *line.split()], check=True)
        yield pi, phone


def test_a_phone_gets_in_by_the_printed_link_and_only_by_it(machines, tmp_path):
    pi, phone = machines
    chromium = tmp_path / "chromium"
    chromium.write_text(f'#!/bin/sh\nexec {" ".join(phone)} {program("chromium")} "$@"\n')
    chromium.chmod(0o755)
    direct = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    serve = [*pi, *LIPREAD, "serve", NO_CAMERA, "--host=0.0.0.0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stderr if "The page is at" in line).split()[-1]
            assert link.startswith(f"http://{PI}:8765/?token=")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=chromium, args=OFFLINE, env=direct
                )
                page = browser.new_page()
                assert page.goto(link.partition("?")[0]).status == 401
                page.goto(link)
                expect(page.locator("#status")).to_have_text("No camera")
                page.get_by_role("button", name="Pause").click()
                expect(page.get_by_role("button", name="Resume")).to_be_visible()
        finally:
            server.kill()
