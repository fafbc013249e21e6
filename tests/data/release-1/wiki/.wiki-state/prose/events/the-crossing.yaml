schema_version: 1
model: tidal-7b
sentences:
  - text: They met the keeper.
    facts:
      - f-a55594e20c
written_from: cb3685
