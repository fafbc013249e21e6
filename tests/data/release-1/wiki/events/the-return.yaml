schema_version: 1
entity: The return
category: events
slug: the-return
date:
  year: 1492
  month: 3
  day: 5
scenes:
  - id: s-81c29ad990
    name: Gossip
    source_id: game-2
    locator: lines 1-2
    summary: They heard gossip.
  - id: s-87ab60e79f
    name: Ferry
    source_id: game-2
    locator: line 3
