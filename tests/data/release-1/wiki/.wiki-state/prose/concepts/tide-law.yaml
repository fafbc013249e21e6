schema_version: 1
model: tidal-7b
sentences:
  - text: The tide owns the beach.
    facts:
      - f-5540bd6a2d
written_from: c38b28
