schema_version: 1
engine: llm
reading_digest: d78f597e76
corrections_digest: db61c87932
entities:
  - name: Oda Brück
    category: characters
    weight: 6.0
    entity_id: characters/oda-bruck
  - name: Skerrow
    category: locations
    weight: 5.0
  - name: Gullwick
    category: locations
    weight: 4.0
    entity_id: locations/gullwick
  - name: Maren Vale
    category: characters
    weight: 3.0
    entity_id: characters/maren-vale
  - name: Drowned Bell
    category: items
    weight: 2.0
    entity_id: items/drowned-bell
  - name: Seal Moot
    category: events
    weight: 1.0
claims:
  - text: Oda Brück hums while she rows.
    subject: Oda Brück
    quote: Oda Brück hums while she rows.
    first_turn: 0
    last_turn: 0
    id: f-35ab54b0d8
    locator: line 1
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
    id: f-580a035cbb
    locator: line 2
  - text: Gullwick stands on nine piers.
    subject: Gullwick
    quote: Gullwick stands on nine piers.
    first_turn: 2
    last_turn: 2
    id: f-b6e459b04c
    locator: line 3
    contradicts: f-98b4340b46
  - text: Maren Vale, the Lamp Widow, keeps the lighthouse.
    subject: Maren Vale
    quote: Maren Vale, the Lamp Widow, keeps the lighthouse.
    first_turn: 3
    last_turn: 3
    id: f-d4bb7fac5f
    locator: line 4
    repeats: f-02ae568c9e
  - text: The Drowned Bell was cast from wumpet bronze.
    subject: Drowned Bell
    quote: The Drowned Bell was cast from wumpet bronze.
    first_turn: 4
    last_turn: 4
    secret: true
    id: f-e8c6b60634
    locator: line 5
  - text: Skerrow is an island of seals.
    subject: Skerrow
    quote: Skerrow is an island of seals.
    first_turn: 5
    last_turn: 5
    id: f-b8cc74be4c
    locator: line 6
  - text: Skerrow has a glass tower.
    subject: Skerrow
    quote: Look over there.
    first_turn: 6
    last_turn: 6
    id: f-1a319433e2
    locator: line 7
  - text: The Seal Moot met in 1470.
    subject: Seal Moot
    quote: The Seal Moot met in 1470.
    first_turn: 7
    last_turn: 7
    about:
      - Skerrow
    date:
      year: 1470
    id: f-c4e4acd61a
    locator: line 8
