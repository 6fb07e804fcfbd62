"""A phone with the standalone app, in Chromium or WebKit. Taps go to the frame that shows the app's pages."""

import base64
import os
import shutil
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

from sweepkeeper.tests.browser.engines.browsers import connect, environment, running, webkit, x_screen
from sweepkeeper.tests.browser.engines.phone import SIZE, Phone, eventually
from sweepkeeper.tests.serving import free_port
from sweepkeeper.tests.standalone.host import PATH

ENGINES = ("chromium", "webkit")
SLOW_SECONDS = 120  # for a first start, or a photo, on a busy machine
# Pyodide takes a slower way on an iPhone, so WebKit says that it is one.
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148"

_PREFIX = """(async (base, name, script) => {
  const cache = await top.caches.open(`sweepkeeper ${base}`);
  const release = await (await cache.match(`${base}kept/current`)).json();
  const old = await cache.match(`${base}kept/${release.files[name].hash}`);
  const hash = (release.files[name].hash = crypto.randomUUID());
  await cache.put(`${base}kept/${hash}`, new Response(`${script}\\n${await old.text()}`, { headers: old.headers }));
  await cache.put(`${base}kept/current`, new Response(JSON.stringify(release)));
  await top.fetch(base); // at which the service worker reads the note again
})(...arguments)"""
_API = """
const [method, path, body, files] = arguments;
const form = files && new FormData();
for (const [name, value] of Object.entries(files ? body ?? {} : {})) form.append(name, value);
for (const [name, base64] of Object.entries(files ?? {})) {
  form.append(name, new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]), "file");
}
return top.fetch(`api/v1${path}`, { method, body: form ?? (body && JSON.stringify(body)) })
  .then(async (answer) => [answer.status, await answer.json().catch(() => null)]);
"""


@contextmanager
def chromium(home, screen, flags):
    """Its profile lasts. Leaving the block kills it, with no chance to write anything more."""
    options = webdriver.ChromeOptions()
    options.binary_location = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if "headless-shell" in options.binary_location:
        options.set_capability("browserName", "chrome-headless-shell")  # or its driver waits for a first tab
    own = ["headless", "disable-gpu", "no-first-run", "disable-background-networking", "disable-component-update"]
    own += [f"user-data-dir={home / 'profile'}", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    for flag in [f"--{name}" for name in own + ["no-sandbox"] * (os.geteuid() == 0)] + flags:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    for lock in (home / "profile").glob("Singleton*"):  # left by a kill
        lock.unlink()
    port = free_port()
    with running("chromedriver", f"--port={port}", "--silent", env=environment(home, screen)):
        connect(port).close()
        line = RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}", timeout=2 * SLOW_SECONDS))
        line.add_command("cdp", "POST", "/session/$sessionId/goog/cdp/execute")
        line.add_command("log", "POST", "/session/$sessionId/se/log")
        yield webdriver.Remote(line, options=options)


class Device(Phone):
    def __init__(self, engine, host, home):
        super().__init__(engine, None, None, None)
        self.origin, self.site, self.home = host.origin, host.origin + PATH, Path(home)
        self.host = host
        self.flags = [f"--user-agent={IPHONE}"] if engine == "webkit" else []
        self._running = ExitStack()

    def switch_on(self):
        self._screen = self._running.enter_context(x_screen()) if self.engine == "webkit" else ""
        browser = {"chromium": chromium, "webkit": webkit}[self.engine]
        self.driver = self._running.enter_context(browser(self.home, self._screen, flags=self.flags))
        self.driver.set_script_timeout(2 * SLOW_SECONDS)
        self.resize(*SIZE)
        return self

    def close(self):
        self._running.close()

    def resize(self, width, height):
        if self.engine == "webkit":
            return super().resize(width, height)
        return self.devtools(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False
        )

    def devtools(self, command, **parameters):
        return self.driver.execute("cdp", {"cmd": command, "params": parameters})["value"]

    def restart(self):
        """Kills Chromium. WebKit's driver keeps no profile, so there the tab is closed and another opened."""
        if self.engine == "chromium":
            self.close()
            self.switch_on()
        else:
            self.close_tab()

    def new_tab(self):
        self.driver.switch_to.new_window("window")
        self.resize(*SIZE)

    def close_tab(self):
        """And goes on in a new one."""
        old = self.driver.current_window_handle
        self.new_tab()
        new = self.driver.current_window_handle
        self.driver.switch_to.window(old)
        self.driver.close()
        self.driver.switch_to.window(new)

    def shell(self, name="state"):
        """What the page round the app says of itself."""
        return self.run("top.document.documentElement.dataset[arguments[0]] ?? null", name)

    def until(self, wanted, name="state"):
        def seen():
            with suppress(WebDriverException):  # it may be loading itself again
                found = self.shell(name)
                assert found != "failed" or found == wanted, self.run("top.document.body.innerText")
                return found

        self.driver.switch_to.default_content()
        eventually(seen, wanted, SLOW_SECONDS)

    def enter(self):
        self.until("running")
        self.driver.switch_to.frame(0)

    def launch(self):
        self.driver.get(self.site)
        self.enter()

    def install(self):
        """A first visit, until all has arrived."""
        self.launch()
        eventually(lambda: self.shell("reader") in ("arrived", "here"), True, SLOW_SECONDS)

    def reload(self):
        self.driver.switch_to.default_content()
        self.driver.refresh()
        self.enter()

    def open(self, path):
        with self.leaving():
            self.run("location.assign(arguments[0])", f"{self.site}app{path}")

    def api(self, method, path, body=None, **files):
        """The status and the JSON that `fetch("api/v1/…")` gives the site's page."""
        encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
        return tuple(self.driver.execute_script(_API, method, path, body, encoded or None))

    def prefix(self, name, script):
        """From now on, the installed file of this name begins with this script. No driver reaches into a worker."""
        self.run(_PREFIX, self.site, name, script)

    def workers(self):
        return sum(target["type"] == "worker" for target in self.devtools("Target.getTargets")["targetInfos"])

    def warnings(self):
        """Those in Chromium's console since the last look."""
        return self.driver.execute("log", {"type": "browser"})["value"]

    def end_page(self):
        """As a phone ends one that takes too much memory: it hears nothing of it, and the browser goes on."""
        old = self.driver.current_window_handle
        self.new_tab()
        new = self.driver.current_window_handle
        self.driver.switch_to.window(old)
        with suppress(WebDriverException):
            self.devtools("Page.crash")
        self.driver.switch_to.window(new)

    def download(self, text):
        """Taps a link, and gives the file that Chromium saves. WebKit's driver has no say over downloads."""
        shutil.rmtree(folder := self.home / "Downloads", ignore_errors=True)
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        self.tap("a[download]", text)

        def saved():
            return [path for path in folder.glob("[!.]*") if path.suffix != ".crdownload"]

        eventually(lambda: len(saved()), 1)
        return saved()[0]

    def screenshot(self, name):
        if self.engine == "webkit":
            super().screenshot(name)
        elif folder := os.environ.get("SCREENSHOTS"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            self.driver.save_screenshot(Path(folder, f"chromium-{name}.png"))
