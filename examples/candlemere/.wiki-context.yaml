schema_version: 1
# What the engines should know about your world. All of it is optional.
setting:
  name: The Candlemere Valley
  description: A snowed-in valley of beekeepers, around a lake that never freezes.
  tags:
    - fantasy
    - mystery
party: factions/the-party                         # the faction that the player characters are members of
naming_conventions:
interpretation_defaults:
recurring_speakers:
  - label: TOM
    character: Dunstan
  - label: PRIYA
    character: Sable
  - label: JUNE
    character: Wick
# - {name: Speaker label, role: GM}
# - {name: Speaker label, role: player, character: Their character}
# calendar:                    # Gregorian, unless you name its months
#   months: {Thaw: 30, Highsun: 31, Frost: 30}
