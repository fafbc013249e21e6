schema_version: 1
id: s-87ab60e79f
name: Ferry
source_id: game-2
locator: line 3
summary: Oda Brück rowed, as the draft tells.
present:
  - characters/oda-bruck
