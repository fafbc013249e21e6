schema_version: 1
model: tidal-7b
sentences:
  - text: The Tidewardens take a silver a boat.
    facts:
      - f-93848eed51
  - text: Maren Vale founded the Tidewardens after the great flood.
    facts:
      - f-e5bdd910f9
  - text: 'Wren → Tidewardens: member'
    facts:
      - f-dabf7e7014
  - text: 'Wren → Tidewardens: member, broken (Cast out)'
    facts:
      - f-94f345f1d9
written_from: 178a3b 46a50d 8fe224 bceb22
