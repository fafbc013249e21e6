schema_version: 1
entity: The crossing
category: events
slug: the-crossing
date:
  year: 1492
  month: 3
  day: 4
completed: true
scenes:
  - id: s-abff3ac68f
    name: Landing
    source_id: game-1
    locator: "0:00:01-0:00:02"
    summary: They met the keeper.
    present:
      - characters/wren
    mentioned:
      - characters/maren-vale
  - id: s-a5cccbbace
    name: Poison
    source_id: game-2
    locator: line 4
    summary: They found a snorkfest vial.
    secret: true
facts:
  - id: f-a55594e20c
    text: They met the keeper.
    section: account
    drawn_from:
      - s-abff3ac68f
    source_id: game-1
    locator: "0:00:01-0:00:02"
    approved_at: "2026-12-25T13:54:30Z"
  - id: f-c48eb6829f
    text: They found a snorkfest vial.
    section: account
    secret: true
    drawn_from:
      - s-a5cccbbace
    source_id: game-2
    locator: line 4
    approved_at: "2026-12-25T13:54:30Z"
