schema_version: 1
reviewed: a90e147d38
drafted: 00344f 083836 12890c 13b72d 306784 346de0 3dbb72 3e0085 406d43 4d3da3 540a2a 6440d0 659c85 6701a1 894658 8dad67 9dc96a 9e081a aacc83 b2a872 b46e01 b9b056 bbba42 bcfd24 c0edfe c148ff c5a19c d8e91c dadec0 dc3fd2 df5b33 e4945c e7df02 edaaed f4a191 f8a8f3
approved:
  f-82406dc006: "29f2c104"
  f-b180be906a: "8b4d0a3b"
  f-afcf67cf23: "8707d37b"
  f-5bbac69c48: ed7a8671
  f-0ce59cfbfc: "9ddf6134"
  f-a73d800bb0: ef92e17b
  f-bd126e6aa3: "9f554bf4"
  f-6feee41a1f: "9b1155f0"
  f-8bf629dd62: "369264fe"
  f-df1ad33aab: a0fe2aba
  f-06d383d356: "9841089f"
  f-e513dc4890: "2f1f3840"
  f-a3407c43d8: "5efa0937"
  f-9d19eed558: "8a3766a9"
  f-d99c3979b2: "3839d8c0"
  f-47b1cf6cce: "97e7a03e"
  f-4b650026d4: "8d582417"
  f-d8fbb61aef: "79f35c73"
  f-61357f9568: a96b7e5b
  f-957298d409: "305eed6d"
  f-d507125c02: "44c4a272"
  f-c02f4b745d: "423069b1"
  f-a4822f8735: "1db893f6"
  f-d4aee15667: f0701d0b
  f-807fb613a6: "924815d4"
  f-dfecd4e359: "57b6c66d"
  f-15cb7f2c4a: "107c2eb1"
  f-eac9fbb685: "6aa927d6"
  f-e8759252fd: "5c7e704e"
  f-18585e6b39: "7fdf3556"
  f-38db3d6947: "52d3360f"
  f-cd61977249: "4e483227"
  f-6c3a7c9e37: "2806c60c"
  f-a959db7389: da67a59d
rejected:
  f-7aa2cd021e:
    text: Sable scrapes a bit into a handkerchief and says nothing to the daughter.
    locator: "0:11:17-0:11:21"
  f-c9bf3042f3:
    text: Wick wants to throw a rock in it.
    locator: "0:01:50-0:01:55"
