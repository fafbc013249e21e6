schema_version: 1
title: "Session 4: Telling the Bees"
session_date: "2026-01-17"
setting:
  name: The Candlemere Valley
  description: A snowed-in valley of beekeepers, around a lake that never freezes.
  tags: [fantasy, mystery]
speakers:
  - {label: GM, name: Alex, role: GM, character: null}
  - {label: PRIYA, name: Priya, role: player, character: Sable}
  - {label: TOM, name: Tom, role: player, character: Dunstan}
  - {label: JUNE, name: June, role: player, character: Wick}
name_corrections:
  Corbin Rusk: Corvin Rusk
