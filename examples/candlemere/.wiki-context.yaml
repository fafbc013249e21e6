schema_version: 1
# What the engines should know about your world. All of it is optional.
setting:
  name: The Candlemere Valley
  description: A snowed-in valley of beekeepers, around a lake that never freezes.
  tags:
    - fantasy
    - mystery
naming_conventions:
interpretation_defaults:
recurring_speakers:
# - {name: Speaker label, role: GM}
# - {name: Speaker label, role: player, character: Their character}
