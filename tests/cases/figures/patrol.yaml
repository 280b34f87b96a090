# A fight of the skirmish's size, for timing. The learner's settings were not tuned on it.
system: 24-system
combatants:
  - {name: Anka, side: party, melee: 3, athletics: 2, armor: medium, shield: true, weapons: [mace]}
  - {name: Doran, side: party, melee: 2, athletics: 2, armor: medium, weapons: [greataxe]}
  - {name: Lise, side: party, ranged: 4, athletics: 3, weapons: [bow, sword]}
  - {name: Perrin, side: party, melee: 2, athletics: 3, armor: light, weapons: [spear]}
  - {name: Reeve, side: foes, melee: 3, athletics: 1, armor: heavy, shield: true, weapons: [sword]}
  - {name: Pikeman, side: foes, count: 2, melee: 1, armor: light, weapons: [pike], tactics: {target: random}}
  - {name: Scout, side: foes, count: 2, ranged: 2, athletics: 2, weapons: [bow], tactics: {target: random}}
