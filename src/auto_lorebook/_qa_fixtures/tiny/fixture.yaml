schema_version: 1
title: "Session 1: Berth Nine"
session_date: "2026-02-07"
setting:
  name: The Long Orbit
  description: Miners and haulers living on a comet, far from any law.
  tags: [science fiction]
speakers:
  - {label: GM, name: Robin, role: GM, character: null}
  - {label: NOOR, name: Noor, role: player, character: Juno}
  - {label: FELIX, name: Felix, role: player, character: Bram}
name_corrections: {}
