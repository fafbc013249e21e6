schema_version: 1
model: tidal-7b
sentences:
  - text: Gullwick is built on eleven stone piers.
    facts:
      - f-98b4340b46
  - text: Wren mends the nets here.
    facts:
      - f-dad4a509a8
written_from: 8d378a c67700
