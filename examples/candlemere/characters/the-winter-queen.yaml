schema_version: 1
entity: The Winter Queen
category: characters
slug: the-winter-queen
summary: The vast mother of all bees.
created_by_ingest: demo-session
facts:
  - id: f-0774232931
    text: The Winter Queen, mother of all bees, warms the Stillglass from its bottom, kept asleep by the Drowsing Bell's yearly ringing.
    about:
      - locations/the-stillglass
      - items/the-drowsing-bell
    sets:
      location: locations/the-stillglass
    importance: 3
    status: trustworthy
    status_reason: Told by Anselm Pike, from the chapel's ledger.
    source_id: demo-session
    locator: "0:18:27-0:18:41"
    speaker: Alex
    raw_transcript_span: The Winter Queen is the mother of all bees, and she sleeps at the bottom of the Stillglass. It's her warmth that keeps the ice off. Every year we ring, and every year she turns over and sleeps a little longer.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
