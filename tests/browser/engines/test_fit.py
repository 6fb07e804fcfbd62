"""Text is set a little differently in each engine, so what only just fits is measured in these too."""

from pathlib import Path

from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.browser.engines.players import correct, play_round

GEOMETRY = (Path(__file__).parents[1] / "geometry.js").read_text(encoding="utf-8")


def test_a_correction_fits_a_small_phone(phone):
    def faults(expression):
        return phone.driver.execute_script(f"{GEOMETRY}\nreturn {expression}")

    phone.resize(360, 640)
    phone.open("/new/tabinet")
    phone.follow(".dock .primary")
    play_round(phone, "AS KH 10D 2C")
    correct(phone, 1)
    correction = phone.path
    for code in ("en", "ro", "fr", "ar"):
        phone.open(f"{correction}?lang={code}")
        phone.wait_for("[data-card][aria-pressed=true]")
        eventually(lambda: faults("[...wrapped('h1'), ...spoiltWords('.way, .tab, .dock .button')]"), [])
        assert faults("[...gridFaults(), ...outOfView('[data-card]')]") == [], code
        phone.screenshot(f"correction-{code}")
