schema_version: 1
source_id: in-review
source_type: script
title: Night 3
session_date: "2026-03-03"
fetched_at: "2026-12-25T13:54:27Z"
transcript_filename: transcript.txt
