schema_version: 1
source_id: game-1
source_type: srt
title: Night 1
source_url: https://example.org/night-1
session_date: "2026-03-01"
duration_seconds: 10.0
fetched_at: "2026-12-25T13:54:23Z"
transcript_filename: transcript.en.srt
shared: true
context:
  source_nature: actual-play
  perspective: Anna playing Wren
  speakers:
    - label: ANNA
      name: Anna
      character: Wren
