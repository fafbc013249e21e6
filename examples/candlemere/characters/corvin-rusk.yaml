schema_version: 1
entity: Corvin Rusk
category: characters
slug: corvin-rusk
summary: A wax merchant from the coast.
created_by_ingest: demo-session
facts:
  - id: f-257d862a62
    text: Corvin Rusk is a wax merchant from the coast who has been trying to break the Wickwardens' monopoly for years.
    about:
      - factions/the-wickwardens
    sets:
      occupation: wax merchant
    section: role
    source_id: demo-session
    locator: "0:09:53-0:10:01"
    speaker: Alex
    raw_transcript_span: Corvin Rusk is a wax merchant from the coast who has been trying to break the guild's monopoly for years.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-9755d9913c
    text: Corvin Rusk paid a man fifty gold to steal the Drowsing Bell, meaning to sell it on the coast.
    about:
      - items/the-drowsing-bell
    section: rumours
    status: hearsay
    status_reason: Tavern gossip; Rusk says he only offered to buy it.
    source_id: demo-session
    locator: "0:13:42-0:13:49"
    speaker: Alex
    raw_transcript_span: They say Corbin Rusk paid a man fifty gold to steal that bell.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-110e5a99a9
    text: Corvin Rusk offered nine hundred gold for the Drowsing Bell, but Edric Thole laughed and said it wasn't for the bees.
    about:
      - characters/edric-thole
      - items/the-drowsing-bell
    section: history
    status: hearsay
    status_reason: Rusk's own account, given while under suspicion.
    source_id: demo-session
    locator: "0:14:37-0:14:46"
    speaker: Alex
    raw_transcript_span: I offered to buy it. Nine hundred gold, in writing, like a civilized person. And the old man laughed at me. He said it wasn't for the bees.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
