schema_version: 1
entity: Saint Orrin
category: characters
slug: saint-orrin
summary: The founder of Candlemere and maker of the Drowsing Bell.
created_by_ingest: demo-session
facts:
  - id: f-a46c764e45
    text: Saint Orrin founded Candlemere three hundred years ago, and cast the Drowsing Bell nine years before the first hive was built.
    about:
      - locations/candlemere
      - items/the-drowsing-bell
    relation:
      to: locations/candlemere
      type: founder
    sets:
      title: Saint
    section: history
    status: trustworthy
    status_reason: Told by Anselm Pike, who keeps the records.
    source_id: demo-session
    locator: "0:17:52-0:18:06"
    speaker: Alex
    raw_transcript_span: Saint Orrin founded Candlemere three hundred years ago, and he cast the bell with his own hands. Everybody knows that. What nobody asks is why he cast it nine years before the first hive was built.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
