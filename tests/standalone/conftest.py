"""A first visit takes long, so Chromium's profile after one is copied for each test."""

import shutil
from contextlib import closing

import pytest

from sweepkeeper.tests.serving import reserved_port
from sweepkeeper.tests.standalone.device import ENGINES, Device
from sweepkeeper.tests.standalone.host import Host, built_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return built_site(tmp_path_factory.mktemp("site"))


@pytest.fixture
def host(site):
    with reserved_port() as port, closing(Host(site, port).start()) as host:
        yield host


@pytest.fixture(scope="session")
def first_visit(site, tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")
    with reserved_port() as port:  # the profile knows the app by its origin
        with closing(Host(site, port).start()) as host, closing(Device("chromium", host, home)) as phone:
            phone.switch_on().install()
            phone.driver.quit()
        yield home, port


@pytest.fixture
def phone(site, first_visit, tmp_path):
    """Chromium, with the app on it and running. Its host is stopped."""
    home, port = first_visit
    shutil.copytree(home, tmp_path / "home", symlinks=True)
    with closing(Host(site, port)) as host, closing(Device("chromium", host, tmp_path / "home")) as phone:
        phone.switch_on().launch()
        yield phone


@pytest.fixture(scope="module")
def webkit_phone(site, tmp_path_factory):
    """WebKit's driver keeps no profile to copy, so the tests of a module share one."""
    with closing(Host(site).start()) as host, closing(Device("webkit", host, tmp_path_factory.mktemp("home"))) as phone:
        phone.switch_on().install()
        host.stop()
        yield phone


@pytest.fixture(params=ENGINES)
def each_phone(request):
    return request.getfixturevalue("phone" if request.param == "chromium" else "webkit_phone")
