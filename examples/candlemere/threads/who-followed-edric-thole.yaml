schema_version: 1
entity: Who followed Edric Thole?
category: threads
slug: who-followed-edric-thole
created_by_ingest: demo-session
facts:
  - id: f-307f6be56c
    text: Edric Thole tore from one of his unknown followers a yellow guild glove with an open eye stitched in black on the palm.
    about:
      - characters/edric-thole
      - factions/the-wickwardens
    sets:
      progress: open
      kind: mystery
    section: history
    importance: 3
    status: trustworthy
    status_reason: Anselm Pike showed the glove and said where it came from.
    source_id: demo-session
    locator: "0:19:06-0:19:21"
    speaker: Alex
    raw_transcript_span: "\"Edric tore this off one of them.\" It's a glove. It's a guild glove, yellow, except somebody has stitched an open eye on the palm, in black thread."
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
