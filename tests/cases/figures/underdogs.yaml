system: 24-system
combatants:
  - {name: Guard, side: party, count: 3, melee: 2, armor: light, shield: true, weapons: [sword]}
  - {name: Raider, side: foes, count: 3, melee: 2, armor: light, shield: true, weapons: [sword], tactics: {attack: full, called: head, defense: greedy}}
