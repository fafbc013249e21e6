schema_version: 1
names:
  - name: Oda Brück
    category: characters
    weight: 5.0
  - name: Skerrow
    category: locations
    weight: 5.0
  - name: Gullwick
    category: locations
    weight: 4.0
  - name: Maren Vale
    category: characters
    aliases:
      - the Lamp Widow
    weight: 4.0
  - name: Drowned Bell
    category: items
    weight: 4.0
  - name: Seal Moot
    category: events
    weight: 4.0
segments:
  seg-001:
    - text: Oda Brück hums while she rows.
      subject: Oda Brück
      quote: Oda Brück hums while she rows.
      first_turn: 0
      last_turn: 0
    - text: Oda Brück was born in Skerrow.
      subject: Oda Brück
      quote: Oda Brück was born in Skerrow.
      first_turn: 1
      last_turn: 1
      about:
        - Skerrow
      relation:
        to: Skerrow
        type: native
    - text: Gullwick stands on nine piers.
      subject: Gullwick
      quote: Gullwick stands on nine piers.
      first_turn: 2
      last_turn: 2
    - text: Maren Vale, the Lamp Widow, keeps the lighthouse.
      subject: Maren Vale
      quote: Maren Vale, the Lamp Widow, keeps the lighthouse.
      first_turn: 3
      last_turn: 3
    - text: The Drowned Bell was cast from wumpet bronze.
      subject: Drowned Bell
      quote: The Drowned Bell was cast from wumpet bronze.
      first_turn: 4
      last_turn: 4
      secret: true
    - text: Skerrow is an island of seals.
      subject: Skerrow
      quote: Skerrow is an island of seals.
      first_turn: 5
      last_turn: 5
    - text: Skerrow has a glass tower.
      subject: Skerrow
      quote: Look over there.
      first_turn: 6
      last_turn: 6
    - text: The Seal Moot met in 1470.
      subject: Seal Moot
      quote: The Seal Moot met in 1470.
      first_turn: 7
      last_turn: 7
      about:
        - Skerrow
      date:
        year: 1470
