# Ask Anna about the scar.
entity:    Wren
mood: grim   # not a key of ours
aliases:
    - Little Wren
    - {name: Plonkett, secret: true}
binding: 1
facts:
    -   "Wren has a scar on her chin."
    -   text: Wren may be able to breathe water.
        status: speculation
        weather: fog
    -   id: f-dabf7e7014
        text: 'Wren → Tidewardens: member'
        relation:
          to: factions/tidewardens
          type: member
        section: relationships
        source_id: game-1
        approved_at: "2026-12-25T13:54:27Z"
    -   id: f-94f345f1d9
        text: 'Wren → Tidewardens: member, broken (Cast out)'
        relation:
          to: factions/tidewardens
          type: member
          status: broken
          reason: Cast out
          event: events/the-flood
        section: relationships
        source_id: game-2
        approved_at: "2026-12-25T13:54:27Z"
    -   id: f-99b41a740b
        text: Wren serves Maren Vale.
        relation:
          to: characters/maren-vale
          type: serves
        approved_at: "2026-12-25T13:54:30Z"
    -   id: f-241a9cb38b
        text: Wren owes Norda.
        approved_at: "2026-12-25T13:54:30Z"
    -   id: f-a970482e7f
        text: Wren lives in Gullwick.
        approved_at: "2026-12-25T13:54:30Z"
