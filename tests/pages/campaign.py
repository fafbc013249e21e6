"""A wiki of three games, with something of all that a page can show."""

import yaml

WREN, BRAM, GIDEON = "characters/wren", "characters/bram", "characters/gideon"
PARTY, TOWN, HULK = "factions/company", "locations/gullwick", "locations/stockade"
QUEST, DEBT, BELL = "threads/bell", "threads/debt", "items/bell"
# Their ids sort against the order of the story.
GAMES = {"one": "The Ferry", "two": "Debts", "last": "The Dive"}


def told(game, line, text, **more):
    where = {"source_id": game, "locator": f"line {line}", "speaker": "GM"}
    return {"text": text, **where, "raw_transcript_span": f"Said in {game} at {line}."} | more


def tie(kind, to, **more):
    return {"relation": {"type": kind, "to": to, **more}, "section": "relationships"}


def game(source, recap, *scenes):
    listed = [
        {"name": name, "summary": summary, "present": present}
        | {"source_id": source, "locator": f"line {line}"}
        for line, (name, summary, present) in enumerate(scenes, 1)
    ]
    account = {"text": recap, "section": "account", "source_id": source}
    return {"entity": f"Game {source}", "recap_of": source, "scenes": listed, "facts": [account]}


def entities():
    past = {"section": "history"}
    exchange = {"speaker": "ANNA, GM", "raw_transcript_span": "Is she his?\nGM: He nods."}
    wren = [
        told("last", 1, "Wren swam to the chapel.", ends=["dry"], importance=3, **past),
        told("one", 1, "Wren is afraid of bells.", importance=1),
        told("one", 2, "Wren is a smuggler.", sets={"eye_colour": "grey"}, importance=3),
        told("one", 3, "Wren cannot swim.", id="dry"),
        told("one", 4, "Wren is a member of the Company.", **tie("member of", PARTY)),
        told("one", 5, "Wren trusts Bram with her life.", **tie("friend", BRAM)),
        told("one", 6, "Wren carries his letters.", id="job", **tie("works for", GIDEON)),
        told("one", 7, "Wren lodges in Gullwick.", sets={"location": TOWN}),
        told("two", 1, "Wren quit.", ends=["job"], **past),
        told("two", 2, "He may be her father.", status="hearsay", **tie("daughter", GIDEON))
        | exchange,
        told("last", 2, "Wren hides in the marsh.", sets={"location": "the marsh"}),
        {"text": "Wren → Gullwick: fears", **tie("fears", TOWN)},
    ]
    bram = [
        told("one", 8, "Bram is in the Company.", **tie("member", PARTY)),
        told("one", 9, "Bram is a friend of Wren.", **tie("friend of", WREN)),
        told("last", 3, "Bram drowned for Wren.", sets={"state": "dead"}, about=[WREN], **past),
    ]
    gideon = [
        told("one", 10, "Gideon is locked up.", id="held", sets={"location": HULK}, about=[HULK]),
        told("two", 3, "Gideon went free.", ends=["held"], sets={"location": TOWN}, **past),
    ]
    hulk = [
        told("one", 11, "The Stockade is a hulk off the ninth pier.", **tie("located", TOWN)),
        told("two", 4, "The Stockade is in Gullwick.", **tie("located in", TOWN)),
    ]
    quest = [
        told("one", 12, "A reward is offered.", sets={"kind": "quest"}, about=[WREN]),
        told("last", 4, "The bell is up, but not handed over."),
    ]
    debt = [
        told("one", 13, "Gideon owes ninety gold.", sets={"kind": "debt"}, about=[GIDEON]),
        told("two", 5, "The ninety gold were paid.", sets={"progress": "paid"}),
    ]
    bell = [told("last", 5, "It never dries.", sets={"holder": WREN})]
    return {
        WREN: {"entity": "Wren", "summary": "A quick tongue.", "facts": wren},
        BRAM: {"entity": "Bram", "aliases": ["Sarge"], "summary": "A dwarf.", "facts": bram},
        GIDEON: {"entity": "Gideon", "facts": gideon},
        PARTY: {"entity": "Company", "facts": []},
        TOWN: {"entity": "Gullwick", "facts": []},
        HULK: {"entity": "Stockade", "facts": hulk},
        BELL: {"entity": "Handbell", "facts": bell},
        QUEST: {"entity": "Raise it", "facts": quest},
        DEBT: {"entity": "Ninety owed", "facts": debt},
        "events/one": game("one", "Wren crossed.", ("Dusk", "They row over.", [WREN, "Sarge"])),
        "events/two": game(
            "two",
            "Wren bought Gideon out.",
            ("Dice", "She wins.", [WREN]),
            ("The gate", "He walks out.", [WREN, GIDEON]),
        ),
    }


def write(table, files):
    for entity_id, data in files.items():
        table.write(f"{entity_id}.yaml", yaml.safe_dump(data, sort_keys=False))


def build(table):
    """The last game has no event, as in a wiki from before there were any."""
    for day, (source, title) in enumerate(GAMES.items(), 1):
        info = {"title": title, "session_date": f"2026-03-0{day}", "source_type": "script"}
        write(table, {f"sources/{source}/info": info | {"transcript_filename": "game.txt"}})
        table.write(f"sources/{source}/game.txt", "GM: Words.\n" * 20)
    write(table, entities())
    return table
