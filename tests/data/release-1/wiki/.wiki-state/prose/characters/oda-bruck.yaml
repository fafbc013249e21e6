schema_version: 1
model: tidal-7b
sentences:
  - text: Oda Brück rows the night ferry.
    facts:
      - f-e241ea0306
  - text: Oda Brück was born in Skerrow.
    facts:
      - f-580a035cbb
written_from: 1a5ded b86fb0
