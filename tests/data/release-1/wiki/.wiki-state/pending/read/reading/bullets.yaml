schema_version: 1
names:
  - name: Tidewardens
    category: factions
    weight: 4.0
segments:
  seg-001:
    - text: The Tidewardens wear coats of grey oilskin.
      subject: Tidewardens
      quote: The Tidewardens wear coats of grey oilskin.
      first_turn: 0
      last_turn: 0
