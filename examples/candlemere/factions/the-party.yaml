schema_version: 1
entity: The Party
category: factions
slug: the-party
summary: The companions Sable, Dunstan and Wick.
created_by_ingest: demo-session
facts:
  - id: f-4c7f3a803e
    text: The party has reached Candlemere, with Harrow Pass closed by snow behind them.
    about:
      - locations/candlemere
    sets:
      location: Candlemere
    section: whereabouts
    importance: 3
    source_id: demo-session
    locator: "0:01:16-0:01:30"
    speaker: Alex
    raw_transcript_span: You come down out of the pines, and you smell the place before you see it. Woodsmoke and honey. Candlemere is a town of beekeepers
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-91f85eb65e
    text: The party gave Linnet Thole the unsigned letter meant for Edric Thole, which read only "Do not let them skip a year."
    about:
      - characters/edric-thole
      - characters/linnet-thole
    section: history
    importance: 3
    source_id: demo-session
    locator: "0:08:53-0:09:06"
    speaker: Priya, Alex
    raw_transcript_span: |-
      I hand it over. I apologize for the boot smell.
      GM: She reads it, frowns, and turns it around so you can see. It's one line. "Do not let them skip a year." No signature.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
