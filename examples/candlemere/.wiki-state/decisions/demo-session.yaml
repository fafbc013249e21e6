schema_version: 1
reviewed: "38786f9c94"
drafted: 0cea0a 141618 1d2930 2038fc 25ae8c 25af11 39ca8a 39f000 3c2a44 4e42fd 503e9f 51fda4 560683 582392 5f1737 72b7a4 731708 75a669 81f4d7 837c30 97feaf 99ee70 9d0f0b a20249 a45f0d aaa42b c68602 e0b657 e9cbd1 f4a191 fcc019
approved:
  summary 95bcdf5a: written
  summary 044fc4b6: written
  f-f59e3b02ae: "7d76d450"
  plays 22ee4b47: written
  f-b5773f0bf4: fbe1328f
  plays 6786b30c: written
  f-c51b10d193: b1caf50e
  plays b57c9b39: written
  f-d7f92b2e0b: joined
  f-4c7f3a803e: "8a321c88"
  f-91f85eb65e: "6079c0e7"
  summary 900811c2: written
  f-9d5d1588a8: "1c203c13"
  f-17c6052d79: "9a1a988b"
  f-a1acae6072: "41a7cef3"
  summary 8bbac51c: written
  f-17253318bc: f21c2abd
  f-47b1cf6cce: "14185e49"
  summary df9f2ed2: written
  f-739cf2a145: "2f4c3f1c"
  summary f40b1ddf: written
  f-f723818a18: "8cb80da4"
  summary bf365f24: written
  f-23e5592851: "88cab5a1"
  summary a465728a: written
  f-d378aced50: "3a08dbca"
  summary 38f3bb20: written
  f-aaca595f36: e7a1af66
  f-f0069f90a8: "86d89150"
  summary d0fef2da: written
  f-0774232931: "5ad4d399"
  summary 299fbbe0: written
  f-257d862a62: b72eeb55
  f-9755d9913c: "6ae7faf0"
  f-110e5a99a9: db40388a
  summary f622800e: written
  f-a5bfdd65d5: "7307f9db"
  f-8946f95468: "04aef371"
  summary 9fc932ee: written
  f-d8fbb61aef: "8278acfc"
  summary c5035df0: written
  f-7e8e4e54f8: dbd7696e
  summary e2d8eb0b: written
  f-a6ab4dfc03: "145b315d"
  summary 77128910: written
  f-9db21b0ade: "280f1bb5"
  summary e43c189d: written
  f-be42f809d7: "136d089a"
  summary ed7f8581: written
  f-dbb0643504: "1400d593"
  summary 49c822a8: written
  f-e9a3e584b7: "6de5f83d"
  summary 5fdaba97: written
  f-2941ded292: "1931d6a6"
  summary 4ca774e9: written
  f-a46c764e45: "6a9d9ed3"
  f-71c12f607b: "9437ba39"
  f-3864a50403: b6821ecc
  f-307f6be56c: "60e19897"
  scene ff87541e: written
  scene c4cfb312: written
  scene 26da224a: written
  scene 8b8ea746: written
  scene 7027d5cc: written
  f-8d15400b12: bbd43b19
