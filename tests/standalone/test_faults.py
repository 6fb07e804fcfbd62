"""What real phones have been reported to do, simulated in Chromium."""

import pytest

from sweepkeeper.standalone.bundles import HERE
from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.browser.engines.players import (
    back,
    choose_photo,
    expect_screen,
    expect_totals,
    open_round,
    photograph,
    play_round,
    start_match,
    sweep,
)
from sweepkeeper.tests.standalone.device import SLOW_SECONDS
from sweepkeeper.tests.standalone.faults import (
    heard,
    hold_the_clock,
    on_each_page,
    pass_seconds,
    start_with,
    switch_on,
    wait_out_a_silent_start,
)

SAMPLE = (HERE / "sample.jpg").read_bytes()

# Pyodide asks for one page of shared memory, to sleep on. Its two modules with wasm-GC are tiny, and 0xFB
# begins each such instruction.
AS_AN_IPAD = """
Object.defineProperty(navigator, "platform", { value: "MacIntel" });
const channel = new BroadcastChannel("faults");
function look(bytes) {
  if (bytes.byteLength < 2000 && new Uint8Array(bytes).includes(0xfb)) channel.postMessage("wasm-GC");
}
const { compile, Module, Memory } = WebAssembly;
WebAssembly.compile = (bytes) => (look(bytes), compile(bytes));
WebAssembly.Module = new Proxy(Module, { construct: (_, [bytes]) => (look(bytes), new Module(bytes)) });
WebAssembly.Memory = new Proxy(Memory, { construct(_, [wanted]) {
  if (wanted.shared && wanted.maximum > 1) throw new RangeError("Out of memory");
  return new Memory(wanted);
} });
"""
SHARE_SHEET = """void (top.shared = [], top.navigator.canShare = () => true,
top.navigator.share = async ({ files }) => {
  if (top.refusal) throw new DOMException("", top.refusal);
  top.shared.push([files[0].name.split(".").pop(), (await files[0].text()).slice(0, 15)]);
})"""
# A chosen file, or a part of one, is sent as nothing.
LOSES_CHOSEN_FILES = """{
  const chosen = new WeakSet(), { slice } = Blob.prototype, { append } = FormData.prototype;
  const { send } = XMLHttpRequest.prototype;
  addEventListener("change", ({ target }) => [...(target.files ?? [])].forEach((file) => chosen.add(file)), true);
  Blob.prototype.slice = function (...span) {
    const part = slice.apply(this, span);
    return chosen.has(this) && chosen.add(part), part;
  };
  FormData.prototype.append = function (name, value, ...more) {
    append.call(this, name, chosen.has(value) ? new Blob() : value, ...more);
  };
  XMLHttpRequest.prototype.send = function (body) {
    send.call(this, body instanceof FormData && [...body.values()].some((it) => chosen.has(it)) ? null : body);
  };
}"""
SET_HIDDEN = """void (Object.defineProperty(document, "hidden", { value: arguments[0], configurable: true }),
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true })))"""


def read_sample(phone):
    status, answer = phone.api("POST", "/read", photo=SAMPLE)
    return len(answer["cards"]) if status == 200 else answer["detail"]


def test_an_ipad_is_asked_for_neither_wasm_gc_nor_a_large_shared_memory(phone):
    start_with(phone, AS_AN_IPAD)
    assert heard(phone) == ["wasm-GC"] * 2  # as a Mac is
    on_each_page(phone, "Object.defineProperty(navigator, 'maxTouchPoints', { value: 5 })")
    phone.reload()
    assert (read_sample(phone), heard(phone)) == (6, [])


def test_a_start_that_never_ends_is_given_up(phone):
    hold_the_clock(phone)
    phone.prefix("python/pyodide.asm.wasm", "not WebAssembly")
    phone.driver.switch_to.default_content()
    phone.driver.refresh()
    wait_out_a_silent_start(phone)
    phone.until("failed")
    phone.wait_for(".when-failed", "Python did not start.")


def test_a_reader_that_dies_or_hangs_is_replaced(phone):
    start_with(phone)
    switch_on(phone, "memory runs out")
    assert read_sample(phone).startswith("The card reader stopped")
    assert read_sample(phone) == 6

    start_match(phone, "tabinet")
    open_round(phone, "camera")
    switch_on(phone, "reader hangs")
    choose_photo(phone, SAMPLE)
    eventually(lambda: "hanging" in heard(phone), True)
    pass_seconds(phone, 120)
    phone.wait_for(".upload", "The card reader stopped")
    phone.tap("[data-resend]")
    expect_screen(phone, "photo", SLOW_SECONDS)


def test_stalled_storage_is_named_and_the_tap_is_not_lost(phone):
    start_with(phone)
    start_match(phone, "scopa")
    switch_on(phone, "storage stalls")
    phone.run("""new MutationObserver(() => (top.blamed ||= document.body.innerText.includes("No connection")))
      .observe(document.body, { subtree: true, attributes: true, childList: true })""")
    sweep(phone, 0)
    phone.until("stalled")
    phone.screenshot("stalled")
    assert phone.run("top.blamed") is False
    phone.wait_for(".when-stalled", "storage does not answer")
    with phone.leaving():
        phone.run("document.querySelector('.when-stalled button').click()")
    phone.enter()
    play_round(phone, "7D 7H")
    expect_totals(phone, 2, 3)


def test_a_photo_is_read_although_the_pages_own_storage_stalls(phone):
    on_each_page(phone, "if (window !== top) indexedDB.open = () => new EventTarget()")
    on_each_page(phone, "if (window !== top) window.IDBRequest = EventTarget")
    start_match(phone, "tabinet")
    open_round(phone, "camera")
    photograph(phone, SAMPLE, "Ana", SLOW_SECONDS)


def test_back_leads_through_the_earlier_pages_after_a_reload(phone):
    match = start_match(phone, "scopa")
    phone.follow("a[href$='/referee']")
    phone.reload()
    assert phone.path.endswith("/referee")
    back(phone)
    eventually(lambda: phone.path, match)
    phone.wait_for("#totals")


def test_a_file_goes_to_the_share_sheet_where_that_takes_it(phone):
    phone.open("/storage")
    phone.run(SHARE_SHEET)
    phone.tap("a[download]", "Save a backup")
    eventually(lambda: phone.run("top.shared"), [["db", "SQLite format 3"]])

    # The file took so long that the tap no longer counts.
    phone.run("void Object.defineProperty(top.navigator, 'userActivation', { value: { isActive: false } })")
    phone.tap("a[download]", "Save a backup")
    phone.until("", "file")
    phone.screenshot("file-ready")
    phone.wait_for("[data-save-file]")
    phone.run("(navigator.userActivation.isActive = true, document.querySelector('[data-save-file]').click())")
    eventually(lambda: (phone.run("top.shared.length"), phone.shell("file")), (2, None))

    phone.enter()
    phone.run("top.refusal = 'NotAllowedError'")
    assert phone.download("Save a backup").read_bytes().startswith(b"SQLite")


def test_a_chosen_file_is_sent_as_its_bytes(phone):
    group = phone.api("POST", "/groups", {"name": "Fridays"})[1]["id"]
    phone.open(f"/g/{group}")
    exported = phone.run("fetch(document.querySelector('a[download]').href).then((it) => it.text())").encode()
    on_each_page(phone, LOSES_CHOSEN_FILES)
    phone.open("/groups/import")
    phone.choose_file("[name=file]", exported, "group.jsonl")
    phone.follow("button[form=import]")
    phone.wait_for("h1", "Fridays")

    phone.open("/storage")
    phone.choose_file("[name=file]", phone.download("Save a backup").read_bytes(), "backup.db")
    phone.follow("button", "Add the backup")
    phone.wait_for("main > .notice", "0 matches were added.")

    start_match(phone, "scopa")
    open_round(phone, "camera")
    choose_photo(phone, b"\0\0\0\x18ftypheic, which the page cannot shrink")
    phone.wait_for(".upload", "HEIC")


@pytest.mark.parametrize("is_ended", [False, True])
def test_python_makes_room_for_the_camera_app_and_a_lost_photo_is_told_of(phone, is_ended):
    start_match(phone, "tabinet")
    open_round(phone, "camera")
    phone.devtools("Page.setInterceptFileChooserDialog", enabled=True)
    phone.tap("label:has([data-source=camera])")
    assert phone.workers() == 1
    phone.run(SET_HIDDEN, True)
    eventually(phone.workers, 0)
    if is_ended:
        phone.end_page()
        phone.launch()
        phone.wait_for("#page-note", "the picture did not arrive")
        phone.screenshot("never-came")
    else:
        phone.run(SET_HIDDEN, False)
    photograph(phone, SAMPLE, "Ana", SLOW_SECONDS)
    phone.reload()
    phone.wait_for(".pile .cut-out")
    assert phone.texts("#page-note") == []


def test_the_check_reports_what_works_and_what_does_not(phone):
    def findings():
        phone.open("/storage")
        phone.tap("[data-check]")
        eventually(lambda: phone.texts("[data-copy]"), ["Copy the result"], SLOW_SECONDS)
        return dict(line.split(": ", 1) for line in phone.run("findings.value").splitlines())

    on_each_page(phone, "delete Navigator.prototype.wakeLock")
    without = findings()
    assert (without["Camera"][:6], "no wakeLock" in without["Browser"]) == ("FAILED", True)
    phone.flags += ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    phone.restart()
    phone.launch()
    found = findings()
    assert found["Release"].startswith(phone.shell("version"))
    assert [found[step][:3] for step in ("Start", "Storage", "Camera", "First read", "Second read")] == ["ok,"] * 5
    phone.tap("[data-copy]")
    phone.expect("[data-copy]", "Copied")
    phone.screenshot("check")
