schema_version: 1
entity: How did Edric Thole die?
category: threads
slug: how-did-edric-thole-die
created_by_ingest: demo-session
facts:
  - id: f-3864a50403
    text: "Edric Thole's drowning is unexplained: the boat stairs where he was found are dry and sanded, with white wax smeared on the wall."
    about:
      - characters/edric-thole
    sets:
      progress: open
      kind: mystery
    section: history
    importance: 3
    source_id: demo-session
    locator: "0:10:58-0:11:16"
    speaker: Alex, Priya
    raw_transcript_span: |-
      The steps are bone dry, and they've been sanded. But on the wall, about shoulder height, there's a long smear of wax. Like somebody in a waxy glove leaned there, hard.
      PRIYA: What color?
      GM: White. Very, very white.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
