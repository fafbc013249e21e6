schema_version: 1
entity: 'Session 4: Telling the Bees'
category: events
slug: session-4-telling-the-bees
recap_of: demo-session
created_by_ingest: demo-session
scenes:
  - id: s-d648f7a412
    name: 'Recap: Over Harrow Pass'
    source_id: demo-session
    locator: "0:00:01-0:01:12"
  - id: s-d86107cd62
    name: Black ribbons in Candlemere
    source_id: demo-session
    locator: "0:01:16-0:08:34"
    summary: The party reached Candlemere and learned that Edric Thole, to whom their letter was addressed, had drowned two nights before. At Tallow Hall, Maud Averil offered them sixty gold each to recover the missing Drowsing Bell by Longwick.
    present:
      - characters/sable
      - characters/dunstan
      - characters/wick
      - characters/ysolt-brannock
      - characters/maud-averil
  - id: s-9799fa273b
    name: Linnet and the boat stairs
    source_id: demo-session
    locator: "0:08:34-0:12:05"
    summary: Linnet Thole read her father's letter, which said only "Do not let them skip a year." At the boat stairs where he was found, the party saw dry, sanded steps and a smear of white wax, of which Sable kept a sample.
    present:
      - characters/sable
      - characters/dunstan
      - characters/wick
      - characters/linnet-thole
  - id: s-4387f9680c
    name: Gossip at the Smoker's Rest
    source_id: demo-session
    locator: "0:12:08-0:16:31"
    summary: Tavern rumor blamed Corvin Rusk for the bell's loss. He said he had only offered to buy it, and that Edric Thole had laughed and gone to see the monk on the lake.
    present:
      - characters/sable
      - characters/dunstan
      - characters/wick
      - characters/hob-garrity
      - characters/corvin-rusk
  - id: s-738fc70322
    name: What sleeps under the lake
    source_id: demo-session
    locator: "0:16:37-0:20:01"
    summary: At Saint Orrin's Chapel, Brother Anselm Pike revealed that the bell keeps the Winter Queen asleep under the Stillglass, and showed a guild glove that Edric Thole tore from someone following him. Then the lake's hum stopped, and the goat began screaming on the causeway.
    present:
      - characters/sable
      - characters/dunstan
      - characters/wick
      - characters/anselm-pike
facts:
  - id: f-8d15400b12
    text: The party reached Candlemere to find that Edric Thole, to whom their letter was addressed, had drowned two nights before. At Tallow Hall, Maud Averil offered them sixty gold each to recover the missing Drowsing Bell by Longwick. Linnet Thole read her father's letter, which said only "Do not let them skip a year." The boat stairs where he was found were dry and sanded, with a smear of white wax, of which Sable kept a sample. Tavern rumor blamed Corvin Rusk for the bell's loss, but he said he had only offered to buy it, and that Edric had laughed and gone to see the monk on the lake. At Saint Orrin's Chapel, Brother Anselm Pike revealed that the bell kept the Winter Queen asleep under the Stillglass, and showed a guild glove that Edric had torn from someone following him. The party was still at the chapel when the lake's hum stopped and the goat began screaming on the causeway.
    section: account
    drawn_from:
      - s-d648f7a412
      - s-d86107cd62
      - s-9799fa273b
      - s-4387f9680c
      - s-738fc70322
    source_id: demo-session
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
