import pytest
from proxy.running import Proxy


@pytest.fixture
def serve(table, server):
    """Starts `serve` with some flags, before a model that always has the same to say."""
    server.answer = lambda call: "So it goes."
    started = []

    def start(*flags):
        started.append(Proxy(*flags))
        return started[-1]

    yield start
    for proxy in started:
        proxy.close()


@pytest.fixture
def coast(table):
    pinned = "entity: Tides\nactivation: {pinned: true}\nfacts: [The sea obeys the bell.]\n"
    table.write("concepts/tides.yaml", pinned)
    facts = "[She keeps the light., {text: She drowned the heir., secret: true}]"
    table.write("characters/maren.yaml", f"entity: Maren\nfacts: {facts}\n")
    table.write("locations/gullwick.yaml", "entity: Gullwick\nfacts: [It has eleven piers.]\n")
    return table
