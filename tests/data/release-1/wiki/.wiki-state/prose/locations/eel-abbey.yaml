schema_version: 1
model: tidal-7b
sentences:
  - text: Eel Abbey floods twice a day.
    facts:
      - f-ba9a2fe240
  - text: Brother Ansel copies tide tables at Eel Abbey.
    facts:
      - f-710a54fba5
  - text: 'Home: Eel Abbey'
    facts:
      - f-b78dd6c225
written_from: 7a9e17 a8e9c5 ad338f
