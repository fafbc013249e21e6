# Model-labelled: how the reference facts of three games are filed in a wiki. See games_wiki.py.
# A fact's id is its game's letter and its position in the reference, from 0.
games: {a: C1E095, b: C2E004, c: C2E008}
party: The Mighty Nein
members:  # by the game that brings them in
  a: {Vox Machina: [Grog, Vex, Vax, Taryon Darrington, Keyleth, Percy, Pike Trickfoot]}
  b: {The Mighty Nein: [Fjord, Jester, Caleb Widogast, Nott, Beau, Molly, Yasha]}
entities:  # "name / alias": the facts that it holds
  characters:
    Grog Strongjaw / Grog: a2 a3 a4 a6 a9 a12
    Vex'ahlia / Vex: a18 a20 a22 a23 a29 a49
    Vax'ildan / Vax: a24 a25 a27 a28 a56 a57
    Taryon Darrington / Tary: a19 a44 a45 a46 a47 a58 a59
    Keyleth: a26 a31
    Percival de Rolo / Percy: a35 a39 a51 a60
    Pike Trickfoot: a11 a15 a61 a62 a72 a73 a74
    Scanlan Shorthalt: ""
    Kevdak: ""
    Trinket: ""
    Kern the Hammer: a5
    Wilhand Trickfoot: a13
    Fassbender: a14
    Galdrick: a40
    Doty: a41 a42 a43
    Senokir: a50
    Guath: a55
    Johann Trickfoot: a65
    Astra Trickfoot: a66
    JB Trickfoot: a67 a69 a70
    Ogden Trickfoot: a68 a78 a80
    Theobold Trickfoot: a81
    Trish: a77
    Cassandra de Rolo: ""
    The Raven Queen: ""
    Fjord: c8 c36 c39
    Jester: b9 b58 b76 c2 c3 c6 c13 c34 c37 c40 c41 c43 c44 c45 c83
    Caleb Widogast: b10 b36 b37 b56 b79 c4 c10 c46 c47 c81
    Nott: b20 b21 c20 c48 c49
    Beauregard / Beau: b33 b40 b41 b42 b48 b53 b78 c5 c15 c56 c63 c76
    Mollymauk Tealeaf / Molly: b6 c55 c60
    Yasha: b19 b38 b70 b74
    Kylre / devil toad: b0 b1 b7
    Toya: b3 b4 b5 b8 b28
    Norda / Lawmaster Norda: b11 b12 b13
    Zeenoth: b14 b15 b16 b44
    Gustav Fletching: b22 b24
    Ornna: b27
    Bosun: ""
    Desmond Moondrop: b29
    Yorda: b39
    Dairon: b45 b46 b49 b52
    Oglen: b54
    Harper Mince: b57
    Davies: b60 b61
    Bryce Feelid / Watchmaster Bryce: c0 c24
    Shakäste: c1
    The Traveler: c14
    Crute: c11
    Frumpkin: c12
    The Gentleman: c17
    Demedan Baumbauch: ""
    Claudia Sheed: c26
    Durmas: c30
    Starosta Kosh: c33 c35
    The Ruby of the Sea: c38
    Lord Robert: ""
    Trevor: c53
    Zenny: c54 c57
    Ulysses Stanneras: c67 c68
    Pumat Sol / Pumat Prime: c78 c79
  locations:
    Whitestone: a34
    Vasselheim: ""
    Westruun: ""
    Zephra: ""
    Syngorn: ""
    The Slayer's Cake: a16
    Bay of Gifts: ""
    Shamal: a53
    Dalen's Closet: a54
    Trostenwald: ""
    The Ustaloch: b2
    Nicodranas: b32
    Menagerie Coast: ""
    Port Damali: ""
    Felderwin: ""
    The Nestled Nook: ""
    The Burnished Bibelots: ""
    Warm Dew Bathhouse: b55
    Lochward General: ""
    Natural Remedies: b59
    Alfield: b64
    Zadash: b65 b66 b67 c62 c65
    Rexxentrum: b68 c64
    Soltryce Academy: b69
    Nogvurot: c16
    Feed and Mead: ""
    Salt Trench Jail: c21
    The Leaky Tap: c27
    The Pillow Trove: c28
    Amber Road: c51 c52 c59
    Pentamarket: c69
    Tri-Spires: c70
    Archive of the Cobalt Soul: c71
    Chastity's Nook: c72
    Steam's Respite: c73
    Signet Wall: c74
    Spark Hammer Smithing: c75
    The Invulnerable Vagrant: c77
  factions:
    Vox Machina: a0 a52
    The Mighty Nein: b71 b72 b73 c23 c31 c32 c58 c66
    Unseelie Court: a33
    Riflemen of Whitestone: a36
    Grey Hunt: ""
    The Trickfoots: a64 a71 a75
    Pale Guard: a76
    Fletching and Moondrop Carnival: b26 b30 b31
    Cobalt Soul: b43
    Expositors: b47
    Dwendalian Empire: ""
    Julous Dominion: c61
  items:
    Deck of Many Things: a8
    Teleportation Circle: a21
    Crisis Orbs: a30
    Skein: b62 b63
    Wand of Smiles: c7
    Runed Manacles: c9
    Bloodroot: c19
    Fleshrender: c82
  concepts:
    Lycanthropy: a10
    Winter's Crest: a48 c84
    Trickfoot Blood Curse: a79
    Nergaliid: b17 b18
    Firbolgs: c80
  threads:
    Find Scanlan: a1
    The lord's last Wish: a7
    Tame the Grey Render's offspring: a17
    Find the Theatre: a32
    Modernize Whitestone: a37
    The thing under the castle: a38
    Grog's promise about the Deck: a63
    Is Pike cursed?: a82
    A tour for the Trickfoots: a83
    The carnival investigation: b23
    Gustav's debt: b25
    Toya's promise: b34
    Get into the Soltryce Academy: b35
    Dairon's charge: b50 b51
    Yasha's errand: b75 c50
    Money from Jester's mother: b77 c29
    Who is the Gentleman?: c18
    The Alfield bounty: c22
    Ask for Claudia Sheed: c25
    Find Jester's father: c42
sets:
  location:
    Whitestone: a16 a18 a19 a40 a64 a75
    Westruun: a13
    Zephra: a24
    Bay of Gifts: a52
    Trostenwald: b11 b24 b74
    Amber Road: b73
    Alfield: c0 c11 c30 c33
    The Leaky Tap: c66
    Zadash: c67
    The Invulnerable Vagrant: c78
  state: {deceased: a81 b1 c53, departed: a14 b29 c1}
  holder: {Jester: c7, Pumat Sol: c82}
  occupation:
    ambassador: a20
    guard: a77
    Lawmaster: b11
    archivist: b15
    bartender: b39
    Expositor: b45
    Watchmaster: c0
    stable hand: c30
    Starosta: c33
    courtesan: c38
    guide: c67
    enchanter: c78
  progress:
    open: a1 a7 a17 a37 a38 a63 a82 a83 b25 b34 b35 b50 b75 b77 c18 c25 c42
    done: a32 b23 c22
  kind:
    quest: a1 a17 a32 a37 a38 b23 b35 b50 b77 c22 c25 c42
    mystery: a7 a82 b75 c18
    promise: a63 a83 b34
    debt: b25
ends: {a61: a73, b23: b9 b19, c31: b71, c66: b73}
hearsay: a79 a80 c17
relations:  # type, then the other entity
  ambassador: {Syngorn: a20}
  serves: {Keyleth: a24, Cassandra de Rolo: a77}
  worships: {The Raven Queen: a28, The Traveler: c2}
  leader: {Grey Hunt: a49}
  member: {Grey Hunt: a40, Cobalt Soul: b15 b45}
  part: {Cobalt Soul: b47}
  built by: {Taryon Darrington: a41}
  lover: {Vex: a60}
  cousin: {Pike Trickfoot: a65 a67}
  spouse: {Johann Trickfoot: a66}
  uncle: {Pike Trickfoot: a68}
  great-great-grandfather: {Pike Trickfoot: a13}
  cares for: {Ogden Trickfoot: a70}
  sibling: {Ogden Trickfoot: a81}
  friend: {Kylre: b4, Nott: c47}
  student: {Zeenoth: b41, Dairon: b48}
  daughter: {The Ruby of the Sea: c37}
  enemy: {Lord Robert: c44}
  familiar: {Caleb Widogast: c12}
  native: {Dwendalian Empire: a58, Port Damali: c39}
  owner:
    Dalen's Closet: a55
    The Nestled Nook: b39
    The Burnished Bibelots: b54
    Lochward General: b57
    Natural Remedies: b60
    Feed and Mead: c11
    The Leaky Tap: c26
    The Invulnerable Vagrant: c78
  located in:
    Whitestone: a16
    Bay of Gifts: a53 a54
    Menagerie Coast: b32
    Trostenwald: b55 b59
    Dwendalian Empire: b65 c16 c64
    Rexxentrum: b69
    Alfield: c21
    Zadash: c27 c28 c69 c70 c71 c73 c74
    Tri-Spires: c72
    Pentamarket: c75 c77
