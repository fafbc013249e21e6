schema_version: 1
model: tidal-7b
sentences:
  - text: 'Unconfirmed: The Drowned Bell rings before a wreck.'
    facts:
      - f-739c9373c6
written_from: a0e079
