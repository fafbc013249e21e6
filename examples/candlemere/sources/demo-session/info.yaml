schema_version: 1
source_id: demo-session
source_type: srt
title: 'Session 4: Telling the Bees'
session_date: "2026-01-17"
duration_seconds: 1201.0
fetched_at: "2026-12-25T17:53:43Z"
transcript_filename: transcript.en.srt
context:
  speakers:
    - label: GM
      name: Alex
      role: GM
    - label: PRIYA
      name: Priya
      role: player
      character: Sable
    - label: TOM
      name: Tom
      role: player
      character: Dunstan
    - label: JUNE
      name: June
      role: player
      character: Wick
  notes: An invented game. A strong model read it once, and its recorded replies were used here.
name_corrections:
  Corbin Rusk: Corvin Rusk
