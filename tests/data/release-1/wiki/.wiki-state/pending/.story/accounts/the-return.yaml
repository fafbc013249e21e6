schema_version: 1
basis: "49d9f28df4"
paragraphs:
  - id: f-70894e2632
    text: On the way home there was gossip, as the draft tells.
    section: account
    drawn_from:
      - s-81c29ad990
    source_id: game-2
    locator: lines 1-2
