"""Makes Chromium go wrong as phones have been reported to."""

from pathlib import Path

from sweepkeeper.tests.browser.engines.phone import eventually

_FAULTS = Path(__file__).with_suffix(".js").read_text("utf-8")
_LISTEN = """if (window === top) {
  window.heard = [];
  window.faults = new BroadcastChannel("faults");
  faults.onmessage = ({ data }) => heard.push(data);
}"""
# The time limits count the ticks of an interval, so a test can let their seconds pass at once.
_CLOCK = """if (window === top) {
  const [ticks, set, clear] = [new Map(), setInterval, clearInterval];
  window.setInterval = (tick, ms) => { const id = set(tick, ms); ticks.set(id, tick); return id; };
  window.clearInterval = (id) => { ticks.delete(id); clear(id); };
  window.pass = (seconds) => { while (seconds--) ticks.forEach((tick) => tick()); };
}"""


def on_each_page(phone, script):
    phone.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)


def hold_the_clock(phone):
    """From the next start on, `pass_seconds` works."""
    on_each_page(phone, _CLOCK)


def start_with(phone, worker_script=_FAULTS):
    """Starts the app again, with a script that its worker runs before Pyodide."""
    phone.prefix("browser/ipad.js", f"{{ {worker_script} }}")
    on_each_page(phone, _LISTEN)
    hold_the_clock(phone)
    phone.reload()


def heard(phone):
    """What the worker's script has said."""
    return phone.run("top.heard")


def switch_on(phone, fault):
    phone.run("(top.heard.length = 0, top.faults.postMessage(arguments[0]))", fault)
    eventually(lambda: heard(phone), ["on"])


def pass_seconds(phone, seconds):
    phone.run("top.pass(arguments[0])", seconds)


def wait_out_a_silent_start(phone):
    """Pyodide only warns in the console, and its promise never settles."""
    eventually(lambda: any("instantiation failed" in it["message"] for it in phone.warnings()), True)
    assert phone.shell() == "starting"
    pass_seconds(phone, 60)
