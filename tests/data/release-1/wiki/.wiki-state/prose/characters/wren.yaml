schema_version: 1
model: tidal-7b
sentences:
  - text: Wren has a scar on her chin.
    facts:
      - f-fa2ca71034
  - text: Wren may be able to breathe water.
    facts:
      - f-24d2199ee0
  - text: Wren serves Maren Vale.
    facts:
      - f-99b41a740b
  - text: Wren owes Norda.
    facts:
      - f-241a9cb38b
  - text: Wren lives in Gullwick.
    facts:
      - f-a970482e7f
  - text: Wren mends the nets here.
    facts:
      - f-dad4a509a8
  - text: 'Wren → Tidewardens: member'
    facts:
      - f-dabf7e7014
  - text: 'Wren → Tidewardens: member, broken (Cast out)'
    facts:
      - f-94f345f1d9
written_from: 05c856 1afdc8 327f6b 55850d 58547b 5a5a6d afcace f130b2
