schema_version: 1
entity: Edric Thole
category: characters
slug: edric-thole
summary: The Wickwardens' bellkeeper for forty years.
created_by_ingest: demo-session
facts:
  - id: f-9d5d1588a8
    text: Edric Thole, the Wickwardens' bellkeeper for forty years, drowned in the Stillglass two nights before the party reached Candlemere.
    about:
      - locations/the-stillglass
      - factions/the-wickwardens
    relation:
      to: factions/the-wickwardens
      type: member
    sets:
      state: deceased
      occupation: bellkeeper
    section: history
    importance: 3
    source_id: demo-session
    locator: "0:06:06-0:06:21"
    speaker: Alex
    raw_transcript_span: Edric Thole was the guild's bellkeeper for forty years. Edric Thole died two nights ago, drowned in the Stillglass. They found him at dawn by the boat stairs, with his coat buttoned and his boots on.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-17c6052d79
    text: Edric Thole could not swim, hated the Stillglass, and never went down to the water at night.
    section: background
    status: trustworthy
    status_reason: Said by his daughter, Linnet Thole.
    source_id: demo-session
    locator: "0:09:13-0:09:21"
    speaker: Alex
    raw_transcript_span: Never at night. He couldn't swim. He hated that lake, he only went out on it once a year because he had to.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-a1acae6072
    text: Followed home twice, Edric Thole visited Anselm Pike on his last night seeking safety for the Drowsing Bell, but would not leave it there.
    about:
      - items/the-drowsing-bell
      - characters/anselm-pike
    section: history
    importance: 3
    status: trustworthy
    status_reason: Told by Anselm Pike, who was there.
    source_id: demo-session
    locator: "0:18:50-0:19:02"
    speaker: Alex
    raw_transcript_span: He came here that night because he'd been followed home twice, and he wanted the bell somewhere safe. I told him to leave it with me. He said that was the first place they'd look.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
