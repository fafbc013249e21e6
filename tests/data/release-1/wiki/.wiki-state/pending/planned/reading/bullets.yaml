schema_version: 1
names:
  - name: Gullwick
    category: locations
    weight: 4.0
segments:
  seg-001:
    - text: Gullwick holds a market under the third pier.
      subject: Gullwick
      quote: Gullwick holds a market under the third pier.
      first_turn: 0
      last_turn: 0
