"""What players do on their phones, in the words of the English pages."""

from sweepkeeper.tests.browser.engines.phone import WAIT_SECONDS, eventually


def start_match(phone, game, names=("Ana", "Bo"), target=None):
    """Gives the match's path."""
    phone.open("/")
    phone.follow(f"a[href$='/{game}']")
    if len(names) > 2:
        phone.tap(f"[name=seating][value='{len(names)}-{len(names)}']")
    for side, name in enumerate(names):
        phone.type(f"[name=name-{side}]", name)
    if target:
        phone.tap(".targets [value=other]")
        phone.type(".targets > input", str(target))
    phone.follow("button", "Start the match")
    return phone.path


def flags(phone):
    """Those by which a live page shows its parts. The first names its screen."""
    return phone.run("document.body.dataset.flags ?? ''").split(" ")


def expect_screen(phone, name, seconds=WAIT_SECONDS):
    eventually(lambda: flags(phone)[0], name, seconds)


def back(phone):
    phone.run("history.back()")


def sweep(phone, side):
    phone.tap(f"[data-sweeps='{side}'] .add")


def open_round(phone, way=None):
    """From the match page. Without a way, in the one that the page offers."""
    phone.tap("#action .opener")
    eventually(lambda: flags(phone)[0] != "match", True)
    if way and f"way-{way}" not in flags(phone):
        change_way(phone, way)


def change_way(phone, way):
    if "ways" not in flags(phone):
        phone.tap("button", "Another way")
    phone.tap(f".ways [data-way={way}]")


def tap_cards(phone, codes):
    for code in codes.split():
        phone.tap(f"[data-card='{code}']")


def lit(phone):
    return set(phone.run("shown('[data-card][aria-pressed=true]').map((card) => card.dataset.card)"))


def mark(phone, takers):
    for category, name in takers.items():
        phone.tap(f"[data-category={category}] .chip", name)


def give(phone, codes, name):
    """Says who has these cards, of those that decide the primiera."""
    for code in codes.split():
        phone.tap(f"#holder-{code} .chip", name)


def press_keys(phone, keys):
    for key in keys.split():
        phone.tap(f"[data-key='{key}']")


def count(phone, asked, number):
    phone.expect(".turn h2", asked)
    phone.tap(f"[data-guess='{number}']")


def delivered(phone):
    """Waits until the server has every tap, and the page has its answer."""
    eventually(lambda: phone.run("Object.keys(localStorage).filter((name) => name.startsWith('outbox '))"), [])


def choose_photo(phone, photo):
    phone.choose_file("[data-source=camera]", photo)


def answer(phone, words):
    phone.tap(".question:not([inert]) button", words)


def photograph(phone, photo, whose, seconds=WAIT_SECONDS):
    """Of one pile, from the camera's screen."""
    choose_photo(phone, photo)
    expect_screen(phone, "photo", seconds)
    phone.wait_for(".photo image[href]")
    answer(phone, whose)
    phone.wait_for(".pile .cut-out")


def photographed(phone):
    """The cards that are shown as cut from a photo."""
    return set(phone.run("shown('.pile [data-fix]:has(.cut-out)').map((card) => JSON.parse(card.dataset.fix).card)"))


def cut_outs(phone):
    """How many different pictures the cut-outs on the screen have."""
    pictures = "shown('.cut-out').map((it) => getComputedStyle(it).backgroundImage)"
    return phone.run(f"new Set({pictures}.filter((it) => it.includes('image/jpeg'))).size")


def finish_pile(phone):
    """With two sides, that leads to the points."""
    phone.tap("[data-finish]")


def see_points(phone):
    phone.tap(".dock button", "See the points")
    expect_screen(phone, "points")


def save(phone):
    phone.tap("[data-save]:not([aria-disabled=true])")
    phone.wait_for("#totals")
    delivered(phone)


def correct(phone, number):
    phone.follow("#sheet a", f"Round {number}")
    phone.follow("a", "Correct it")


def play_round(phone, codes):
    """The first side's pile by tap, and the rest for the second."""
    open_round(phone, "tap")
    tap_cards(phone, codes)
    finish_pile(phone)
    if " " not in codes:
        answer(phone, "Yes, that is right")  # as a capture takes two cards
    save(phone)


def expect_totals(phone, *totals):
    phone.expect("#totals .total", *totals)
