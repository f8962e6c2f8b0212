import pytest

from tests.classes.lakeland import PAGES
from tests.wiki.loopback import CONTACT, serving
from tests.wiki.small_wiki import action_api, write_dump


@pytest.fixture
def corpus(tmp_path, ned_build):
    """The dump is deleted once it is ingested, as nothing may read it again."""
    dump = write_dump(tmp_path / "lakeland.xml", PAGES)
    ned_build("ingest", dump, "--workers", 1)
    dump.unlink()


@pytest.fixture
def use_server(project):
    def use(server):
        settings = project.root / "ned.toml"
        addresses = f'api = "{server.url}/wiki"\nwikidata_api = "{server.url}/data"\ncontact = "{CONTACT}"\n'
        settings.write_text(addresses + settings.read_text())

    return use


@pytest.fixture(params=["corpus", "api"])
def either_wiki(request, use_server):
    """The options with which a command reads the same pages from the corpus or from the API."""
    if request.param == "corpus":
        request.getfixturevalue("corpus")
        yield ()
    else:
        with serving(action_api(PAGES)) as server:
            use_server(server)
            yield ("--api",)
