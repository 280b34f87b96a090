system: 24-system
combatants:
  - {name: Guard, side: party, count: 6, melee: 2, armor: light, shield: true, weapons: [sword]}
  - {name: Raider, side: foes, count: 6, melee: 2, armor: light, shield: true, weapons: [sword], tactics: {defense: greedy}}
