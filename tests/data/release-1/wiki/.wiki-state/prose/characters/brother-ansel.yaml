schema_version: 1
model: tidal-7b
sentences:
  - text: Brother Ansel copies tide tables at Eel Abbey.
    facts:
      - f-710a54fba5
  - text: 'Home: Eel Abbey'
    facts:
      - f-b78dd6c225
written_from: 160d19 472e9f
