schema_version: 1
# Kept by hand.
setting:
  name: Saltmarch
  description: A drowned coast.
  tags: [coast]
recurring_speakers:
  - {name: GM, role: GM}
  - {name: ANNA, role: player, character: Wren}
calendar:
  era: AF
  months:
    - Thaw: 40
    - {name: High Sun, days: 5, leap_every: 4}
    - Frost: 30
