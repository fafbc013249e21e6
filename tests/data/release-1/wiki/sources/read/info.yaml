schema_version: 1
source_id: read
source_type: script
title: Night 5
session_date: "2026-03-05"
fetched_at: "2026-12-25T13:54:29Z"
transcript_filename: transcript.txt
