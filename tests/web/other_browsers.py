"""WebKit and Firefox as Debian ships them. Playwright drives only its own builds of those.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its own Marionette socket.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest

ENTER, ESCAPE = "\ue007", "\ue00c"
_PATIENCE_SECONDS = 60
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any that is free, which it then writes in its profile
    "network.dns.disabled": True,  # so that it reaches nothing but the table
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
_NOTE_ERRORS = """window.errors = [];
addEventListener("error", ({ message }) => errors.push(message));
addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
addEventListener("securitypolicyviolation", (breach) => errors.push(breach.violatedDirective));"""


def installed(package, *names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    reason = f"this test needs {names[0]}: install it, as `apt install {package}`"
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def eventually(look, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError, httpx.ConnectError):
            if found := look():
                return found
        time.sleep(0.05)
    raise TimeoutError(f"Waited in vain for {what}")


@contextmanager
def _running(*command, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Window:
    """`send` takes a command's path over HTTP, its name in Marionette, and its parameters."""

    def __init__(self, send):
        self._send = send

    def run(self, script, *args):
        return self._send("execute/sync", "ExecuteScript", script=script, args=args, sandbox=None)

    def visit(self, url):
        self._send("url", "Navigate", url=url)
        self.wait_for("main")
        eventually(lambda: self.run("return document.readyState") == "complete", "the page")
        self.run(_NOTE_ERRORS)

    def resize(self, width, height):
        self._send("window/rect", "SetWindowRect", width=width, height=height)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.innerText", selector) or ""

    def wait_for(self, selector, text=""):
        """Until the page is at rest with such an element, and that text is in it."""
        look = """const [selector, text] = arguments;
            return [...document.querySelectorAll(`body:not([data-busy]) :is(${selector})`)]
                .find((each) => each.checkVisibility() && each.textContent.includes(text))"""
        found = eventually(lambda: self.run(look, selector, text), f"{selector} with {text!r}")
        return found[_ELEMENT]

    def click(self, selector, text=""):
        element = self.wait_for(selector, text)
        self._send(f"element/{element}/click", "ElementClick", id=element)

    def press(self, keys):
        strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self._send("actions", "PerformActions", actions=[keyboard])

    def errors(self):
        return self.run("return window.errors")


@contextmanager
def webkit(folder):
    driver, screens = installed("webkit2gtk-driver", "WebKitWebDriver"), installed("xvfb", "Xvfb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        screen = stack.enter_context(_running(screens, "-displayfd", "1", stdout=subprocess.PIPE))
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "NO_AT_BRIDGE": "1"}
        env["DISPLAY"] = f":{int(screen.stdout.readline())}"
        env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # which is slow with no graphics card
        stack.enter_context(_running(driver, f"--port={port}", env=env))
        address = f"http://127.0.0.1:{port}"
        http = httpx.Client(base_url=address, trust_env=False, timeout=_PATIENCE_SECONDS)
        stack.enter_context(http)

        def post(path, body):
            answer = http.post(path, json=body)
            assert answer.is_success, answer.text
            return answer.json()["value"]

        eventually(lambda: http.get("/status"), "WebKit's driver")
        session = f"/session/{post('/session', {'capabilities': {}})['sessionId']}"
        stack.callback(http.delete, session)
        yield Window(lambda path, _, **parameters: post(f"{session}/{path}", parameters))


@contextmanager
def firefox(folder):
    program = installed("firefox-esr", "firefox-esr", "firefox")
    lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in _FIREFOX_PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    command = program, "--headless", "--marionette", "--no-remote", "--profile", folder
    with _running(*command, env=os.environ | {"HOME": str(folder)}):
        port = int(eventually((folder / "MarionetteActivePort").read_text, "Firefox"))
        line = socket.create_connection(("127.0.0.1", port), _PATIENCE_SECONDS)
        with line, line.makefile("rb") as incoming:

            def receive():
                length = b"".join(iter(lambda: incoming.read(1).strip(b":"), b""))
                return json.loads(incoming.read(int(length)))

            def send(_, name, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                line.sendall(b"%d:%s" % (len(message), message))
                *_, error, answer = receive()
                assert not error, error
                return (answer or {}).get("value")

            receive()
            send(None, "NewSession")
            yield Window(send)
