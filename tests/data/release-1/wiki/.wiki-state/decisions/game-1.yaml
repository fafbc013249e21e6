schema_version: 1
reviewed: cd2d6ed00c
ignored_names:
  - Pizza Guy
drafted: 521aa5 7c5884 83ea29 a3e663 bedfe5 bf38fc bf600b d17b62
approved:
  f-02ae568c9e: "71a31c77"
  f-e5bdd910f9: "8a22e88e"
  f-a9c9d2f2c2: ce7e7518
  f-93848eed51: d2fb825b
  f-98b4340b46: a353897c
  f-739c9373c6: ac3a3124
rejected:
  f-3d690e3402:
    text: Maren Vale sneezes twice.
    locator: "0:00:04"
  f-627f87884c:
    text: The Pizza Guy is at the door.
    locator: "0:00:08"
