schema_version: 1
source_id: planned
source_type: script
title: Night 4
session_date: "2026-03-04"
fetched_at: "2026-12-25T13:54:29Z"
transcript_filename: transcript.txt
