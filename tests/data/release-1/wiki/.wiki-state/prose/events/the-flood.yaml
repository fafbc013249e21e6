schema_version: 1
model: tidal-7b
sentences:
  - text: The sea took the low town.
    facts:
      - f-0fdcba8576
written_from: "1581e5"
