schema_version: 1
entity: Ysolt Brannock
category: characters
slug: ysolt-brannock
summary: Captain of Candlemere's town watch.
created_by_ingest: demo-session
facts:
  - id: f-7e8e4e54f8
    text: Captain Ysolt Brannock, big-shouldered with a gray braid, commands Candlemere's town watch of six men and a dog.
    about:
      - locations/candlemere
    sets:
      title: Captain
      occupation: watch commander
    section: role
    source_id: demo-session
    locator: "0:02:24-0:02:36"
    speaker: Alex
    raw_transcript_span: Big shoulders, gray braid. This is Captain Ysolt Brannock. She commands the town watch, which is six men and a dog.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
