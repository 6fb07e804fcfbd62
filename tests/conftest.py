"""A fresh database for each test: an SQLite file, or a new one in the PostgreSQL named by $TEST_POSTGRESQL."""

import gc
import os
import shutil
import uuid
from contextlib import closing, contextmanager, nullcontext

import pytest
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import make_url

from sweepkeeper.store.database import Database
from sweepkeeper.store.store import Store
from sweepkeeper.tests.playing import start_match
from sweepkeeper.tests.routes import AppFactory
from sweepkeeper.web.http.context import context
from sweepkeeper.web.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

POSTGRESQL = os.environ.get("TEST_POSTGRESQL")


def pytest_configure(config):
    if getattr(config.option, "numprocesses", None):  # the workers inherit these, and fill the cores by themselves
        os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")


def pytest_collection_finish():
    """Spares the garbage collector all that has been imported, and most of its rounds."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@contextmanager
def postgresql_database(template="template0"):
    """Not a schema: the store often asks for its database's size, which would visit every earlier test's files."""
    name = f"test_{uuid.uuid4().hex}"
    with closing(Database(POSTGRESQL)) as server, server.reading() as connection:  # outside any transaction
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield make_url(POSTGRESQL).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def empty_database(tmp_path):
    with postgresql_database() if POSTGRESQL else nullcontext(f"sqlite:///{tmp_path / 'matches.db'}") as url:
        yield url


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "matches.db"
    Store(f"sqlite:///{path}").close()
    return path


@pytest.fixture(scope="session")
def migrated_template():
    with postgresql_database() as url:
        Store(url).close()
        yield make_url(url).database


@pytest.fixture
def database(request, migrated_file, tmp_path):
    if POSTGRESQL:
        with postgresql_database(request.getfixturevalue("migrated_template")) as url:
            yield url
    else:
        yield f"sqlite:///{shutil.copyfile(migrated_file, tmp_path / 'matches.db')}"


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture(scope="session")
def app_factory():
    return AppFactory()


@pytest.fixture
def make_app(database, app_factory, compiled_templates):
    """Makes apps on the test's database, as separate processes would be."""
    made = []

    def make(**chosen):
        made.append(app_factory(Settings(database=database, **chosen)))
        made[-1].jinja_env.bytecode_cache = compiled_templates  # compiling them takes longer than most tests
        return made[-1]

    yield make
    for app in made:
        context(app).store.close()


@pytest.fixture
def app(make_app):
    app = make_app()
    app.config.update(TESTING=True, WTF_CSRF_ENABLED=False)
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def guarded_client(make_app):
    return make_app().test_client()


@pytest.fixture
def store(app):
    return context(app).store


@pytest.fixture
def match(app):
    with app.test_request_context():
        return start_match("scopa", ["North", "South"])
