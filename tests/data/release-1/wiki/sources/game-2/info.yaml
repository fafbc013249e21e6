schema_version: 1
source_id: game-2
source_type: script
title: Night 2
session_date: "2026-03-02"
fetched_at: "2026-12-25T13:54:26Z"
transcript_filename: transcript.txt
