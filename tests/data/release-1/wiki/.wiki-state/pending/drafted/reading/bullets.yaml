schema_version: 1
names:
  - name: Maren Vale
    category: characters
    aliases:
      - the Lamp Widow
    weight: 4.0
segments:
  seg-001:
    - text: Maren Vale has a telescope of brass.
      subject: Maren Vale
      quote: Maren Vale owns a brass telescope.
      first_turn: 0
      last_turn: 0
