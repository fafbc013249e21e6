schema_version: 1
reviewed: "38786f9c94"
drafted: 0cea0a 141618 1d2930 2038fc 25ae8c 25af11 39ca8a 39f000 3c2a44 4e42fd 503e9f 51fda4 560683 582392 5f1737 72b7a4 731708 75a669 81f4d7 837c30 97feaf 99ee70 9d0f0b a20249 a45f0d aaa42b c68602 e0b657 e9cbd1 f4a191 fcc019
approved:
  summary 95bcdf5a: written
  summary 044fc4b6: written
  f-f59e3b02ae: "65269131"
  plays 22ee4b47: written
  f-b5773f0bf4: "9809750d"
  plays 6786b30c: written
  f-c51b10d193: e30f04be
  plays b57c9b39: written
  f-d7f92b2e0b: joined
  f-4c7f3a803e: "3e2e48ce"
  f-91f85eb65e: "8540b7f9"
  summary 900811c2: written
  f-9d5d1588a8: "66321d08"
  f-17c6052d79: d016a519
  f-a1acae6072: bf831a76
  summary 8bbac51c: written
  f-17253318bc: bbbc3d25
  f-47b1cf6cce: "48c02305"
  summary df9f2ed2: written
  f-739cf2a145: ffdb4f0c
  summary f40b1ddf: written
  f-f723818a18: "76fc14f6"
  summary bf365f24: written
  f-23e5592851: "9cff0725"
  summary a465728a: written
  f-d378aced50: "1420855d"
  summary 38f3bb20: written
  f-aaca595f36: "42943523"
  f-f0069f90a8: ebb2a11a
  summary d0fef2da: written
  f-0774232931: d140ef4d
  summary 299fbbe0: written
  f-257d862a62: f8d78a41
  f-9755d9913c: ea2e420a
  f-110e5a99a9: "5dc4f948"
  summary f622800e: written
  f-a5bfdd65d5: "240fc810"
  f-8946f95468: "9ffdb1e2"
  summary 9fc932ee: written
  f-d8fbb61aef: "3c820fb0"
  summary c5035df0: written
  f-7e8e4e54f8: e93b3e7d
  summary e2d8eb0b: written
  f-a6ab4dfc03: "1936cb10"
  summary 77128910: written
  f-9db21b0ade: c1a9d067
  summary e43c189d: written
  f-be42f809d7: "9f820442"
  summary ed7f8581: written
  f-dbb0643504: c5f62b3e
  summary 49c822a8: written
  f-e9a3e584b7: "98d3f3ab"
  summary 5fdaba97: written
  f-2941ded292: f59f90f2
  summary 4ca774e9: written
  f-a46c764e45: "63837013"
  f-71c12f607b: "9e5f7702"
  f-3864a50403: "42417f8c"
  f-307f6be56c: a8819b87
  scene ff87541e: written
  scene c4cfb312: written
  scene 26da224a: written
  scene 8b8ea746: written
  scene 7027d5cc: written
  f-8d15400b12: "3566a718"
