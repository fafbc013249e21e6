schema_version: 1
source_id: drafted
source_type: script
title: Night 6
session_date: "2026-03-06"
fetched_at: "2026-12-25T13:54:30Z"
transcript_filename: transcript.txt
