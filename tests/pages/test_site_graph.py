"""The site's graph on small screens and under a pointer, in a real browser."""

import pytest
from selenium.webdriver import ActionChains

NAMES = "Ansel Berrin Corwen Dalla Edda Fenwick Garrow Hesper Ivo Jorun Kestrel Lisbet".split()
# A long chain, whose first link also knows some that lie far along it.
LORE = {
    f"characters/{name.lower()}": {"entity": name, "facts": [f"Knows {other}."] * 3}
    for name, other in zip(NAMES, [*NAMES[1:], "nobody"], strict=True)
}
LORE["characters/ansel"]["facts"] += ["Met Garrow.", "Met Lisbet."]


@pytest.fixture
def reader(browse):
    return browse(LORE)


def meet(one, other, slack=2):
    return all(min(one[at + 2], other[at + 2]) - max(one[at], other[at]) > slack for at in (0, 1))


def centre(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def assert_all_is_in_sight(reader, names):
    reader.settle()
    [(_, stage)], [(_, panel)] = reader.boxes("#graph"), reader.boxes("#chosen")
    nodes, labels = dict(reader.boxes("#graph circle")), reader.boxes("#graph text")
    assert [n for n in names if not meet(nodes[n], stage, 8) or meet(nodes[n], panel)] == []
    assert not any(meet(box, panel) for _, box in [*reader.boxes(".zoom button"), *labels])
    assert [(text, n) for text, box in labels for n in nodes if meet(box, nodes[n])] == []
    assert stage[3] <= reader.driver.execute_script("return innerHeight")


def test_a_chosen_node_and_its_neighbours_fit_a_phone_as_it_turns(reader):
    reader.open("graph.html#characters/ansel.html", 390, 720)
    for size in [(390, 720), (720, 390), (360, 640), (640, 360)]:
        reader.resize(*size)
        assert_all_is_in_sight(reader, ["Ansel", "Berrin", "Garrow", "Lisbet"])
        [(_, panel)], ties = reader.boxes("#chosen"), reader.boxes("#chosen li")
        assert len(ties) == 3 and all(box[2] <= panel[2] and box[3] <= panel[3] for _, box in ties)
    reader.find("#chosen .close").click()
    reader.resize(360, 640)
    reader.settle()
    [(_, stage)] = reader.boxes("#graph")
    assert sum(meet(box, stage) for _, box in reader.boxes("#graph circle")) == len(NAMES)


@pytest.mark.parametrize(("size", "edge"), [((1200, 800), 0), ((360, 640), 3)])
def test_a_node_where_the_panel_goes_stays_for_a_second_click_and_for_back(reader, size, edge):
    reader.open("graph.html", *size)
    reader.settle()
    outermost = max if edge else min
    name, box = outermost(reader.boxes("#graph circle"), key=lambda node: node[1][edge])

    def assert_it_is_chosen_in_its_place():
        reader.sees("#chosen h2", name)
        assert_all_is_in_sight(reader, [name, *reader.texts("#chosen li")])
        assert centre(dict(reader.boxes("#graph circle"))[name]) == pytest.approx(
            centre(box), abs=1
        )

    ActionChains(reader.driver, duration=0).click(reader.node(name)).perform()
    assert_it_is_chosen_in_its_place()
    ActionChains(reader.driver, duration=0).click().perform()
    reader.sees("h1", name)
    reader.driver.back()
    assert_it_is_chosen_in_its_place()
    reader.driver.refresh()
    assert_it_is_chosen_in_its_place()
