schema_version: 1
model: tidal-7b
sentences:
  - text: Fog is taxed.
    facts:
      - f-05b78b2ed9
written_from: "031271"
