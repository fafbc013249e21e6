"""Three games' worth of wiki, in which things change."""

import yaml

RECAP = "They paid the debt. They went under the pier. Corvin drowned. They hid at the inn."


def told(text, game, line=5, **more):
    return {"text": text, "source_id": f"game-{game}", "locator": f"line {line}", **more}


def at(text, game, place, line=5, **more):
    return told(text, game, line, sets={"location": place}, **more)


def member(name):
    return told(f"{name} is in the party.", 1, relation={"to": "Company", "type": "member of"})


FACTS = {
    "factions/company": [at("They met.", 1, "Trost"), at("They took rooms.", 3, "Inn", 90)],
    "locations/march": ["It is wet."],
    "locations/trost": [at("Trost is a town.", 1, "March")],
    "locations/gullwick": [told("It has piers.", 2, relation={"to": "March", "type": "located"})],
    "locations/inn": [at("It serves eels.", 2, "Gullwick")],
    "locations/cellar": [at("It is damp.", 2, "Inn")],
    "locations/lighthouse": [at("It is white.", 2, "Gullwick")],
    "characters/wren": [member("Wren"), at("Wren grew up in Trost.", 1, "Trost")],
    "characters/bram": [member("Bram"), at("Bram kept watch.", 3, "Lighthouse", 85)],
    "characters/corvin": [
        member("Corvin"),
        told("Corvin drowned.", 3, 50, sets={"state": "dead"}, importance=3),
    ],
    "characters/gustav": [
        at("Gustav is locked up for his debts.", 1, "the stockade", id="held"),
        told("Gustav owns a carnival.", 1, 2),
        at("The party paid, and he went free.", 3, "Trost", ends=["held"]),
    ],
    "characters/oda": [told("Oda pours.", 2, relation={"to": "Inn", "type": "owner"})],
    "characters/pim": [at("Pim hides.", 3, "Cellar")],
    "characters/maren": [at("Maren keeps the light.", 2, "Lighthouse")],
    "characters/reeve": [at("The Reeve rules.", 2, "Gullwick")],
    "characters/skarn": [
        at("Skarn wrecks ships.", 2, "Gullwick"),
        told("Bram killed Skarn.", 2, 60, sets={"state": "deceased"}),
    ],
    "items/key": [
        told("Skarn wears the key.", 2, sets={"holder": "Skarn"}),
        told("Wren took the key.", 3, 60, sets={"holder": "Wren"}),
    ],
    "threads/ransom": [
        told("Wren swore to pay.", 1, sets={"kind": "promise"}),
        told("It was paid.", 3, sets={"progress": "done"}),
    ],
    "threads/arson": [told("Someone burned the tent.", 1, sets={"kind": "mystery"})],
    "threads/bell": [
        told("They found its chamber.", 3, 40),
        told("Maren wants the bell.", 2, sets={"kind": "quest"}),
    ],
}


def write(table, path, facts, **head):
    data = {"entity": path.partition("/")[2].title(), **head, "facts": facts}
    table.write(f"{path}.yaml", yaml.safe_dump(data))


def play(table):
    for game in (1, 2, 3):
        info = f"title: Game {game}\nsession_date: 2026-03-0{game}\ntranscript_filename: t.txt\n"
        table.write(f"sources/game-{game}/info.yaml", info)
        table.write(f"sources/game-{game}/t.txt", "GM: Hush.\nANNA: Yes.\n")
    for path, facts in FACTS.items():
        write(table, path, facts)
    write(table, "events/third", [told(RECAP, 3, section="account")], recap_of="game-3")
    table.write(".wiki-context.yaml", "party: factions/company\n")
    return table
