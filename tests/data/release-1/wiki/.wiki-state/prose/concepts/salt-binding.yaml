schema_version: 1
model: tidal-7b
sentences:
  - text: Salt seals oaths.
    facts:
      - f-117407e8aa
written_from: "0c703e"
