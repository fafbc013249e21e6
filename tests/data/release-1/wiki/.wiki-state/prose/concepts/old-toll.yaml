schema_version: 1
model: tidal-7b
sentences:
  - text: It was a penny.
    facts:
      - f-ee351b855a
written_from: "77c2f6"
