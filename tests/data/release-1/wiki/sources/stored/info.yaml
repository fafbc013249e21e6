schema_version: 1
source_id: stored
source_type: script
title: Night 7
session_date: "2026-03-07"
fetched_at: "2026-12-25T13:54:30Z"
transcript_filename: transcript.txt
