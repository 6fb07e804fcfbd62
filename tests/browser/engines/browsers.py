"""Starts WebKitGTK or Firefox on an X screen of its own, and gives a Selenium driver for it."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from selenium import webdriver
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.remote_connection import RemoteConnection

from sweepkeeper.tests.serving import free_port

TIMEOUT_SECONDS = 60
MARIONETTE_NAMES = {
    Command.NEW_SESSION: "NewSession",
    Command.GET: "Navigate",
    Command.GO_BACK: "Back",
    Command.REFRESH: "Refresh",
    Command.SET_WINDOW_RECT: "SetWindowRect",
    Command.W3C_ACTIONS: "PerformActions",
    Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
    Command.W3C_GET_ALERT_TEXT: "GetAlertText",
    Command.W3C_ACCEPT_ALERT: "AcceptAlert",
    Command.W3C_DISMISS_ALERT: "DismissAlert",
}


@contextmanager
def running(*command, **options):
    """Ends the program's children too, which a browser that hangs would leave behind."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def x_screen():
    """Gives its name. Two browsers on one screen would share the pointer and the focus."""
    command = ("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x1280x24")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def connect(port):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=TIMEOUT_SECONDS)
        except ConnectionRefusedError:
            assert time.monotonic() < deadline, "the browser did not start"
            time.sleep(0.05)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def environment(home, screen):
    """Nothing of the desktop's, so that neither its settings nor its language reach the browser."""
    return {"PATH": os.environ["PATH"], "HOME": str(home), "DISPLAY": screen, "LANG": "C.UTF-8"}


@contextmanager
def webkit(home, screen, proxy_port=None, flags=()):
    # Else the toolbar keeps the window 447 px wide, and the label with a link's address hides the dock.
    write(home / ".config/gtk-3.0/gtk.css", "* { min-width: 0; padding: 0; margin: 0; } label { font-size: 1px; }")
    options = webdriver.WebKitGTKOptions()
    for flag in ("--automation", *flags):
        options.add_argument(flag)
    if proxy_port:
        options.set_capability("proxy", {"proxyType": "manual", "httpProxy": f"127.0.0.1:{proxy_port}"})
    port = free_port()
    without_gpu = {**environment(home, screen), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with running("WebKitWebDriver", f"--port={port}", env=without_gpu):
        connect(port).close()
        line = RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}", timeout=TIMEOUT_SECONDS))
        yield webdriver.Remote(line, options=options)


@contextmanager
def firefox(home, screen, proxy_port):
    port = free_port()
    preferences = {
        "marionette.port": port,
        "toolkit.legacyUserProfileCustomizations.stylesheets": True,
        "network.proxy.type": 1,  # from the start, so that not even its own requests leave the machine
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": proxy_port for scheme in ("http", "ssl")},
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "browser.newtab.preload": False,  # these three start processes for tabs that no test opens
        "browser.newtabpage.enabled": False,
        "dom.ipc.processPrelaunch.enabled": False,
    }
    profile = home / "profile"
    write(profile / "user.js", "".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items()))
    write(profile / "chrome/userChrome.css", ":root { min-width: 0 !important; } #navigator-toolbox { display: none; }")
    program = shutil.which("firefox-esr") or "firefox"
    with running(program, "--marionette", "--profile", profile, env=environment(home, screen)), connect(port) as line:
        yield webdriver.Remote(Marionette(line), options=ArgOptions())


class Marionette:
    """Gives Selenium's commands straight to Firefox, in place of geckodriver, which Debian does not package."""

    def __init__(self, line):
        self._stream = line.makefile("rwb")
        self._receive()  # its greeting

    def execute(self, command, parameters):
        message = json.dumps([0, 0, f"WebDriver:{MARIONETTE_NAMES[command]}", parameters or {}]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            return {"status": error["error"], "value": error}
        return result if result and "value" in result else {"value": result}

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)).isdigit():
            length += byte
        return json.loads(self._stream.read(int(length)))


BROWSERS = {"webkit": webkit, "firefox": firefox}
