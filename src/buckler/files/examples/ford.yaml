# Mara meets one bandit at a ford: the smallest fight, and the one that the tutorials use.
system: 24-system
rules: {initiative: listed}
combatants:
  - {name: Bandit, side: foes, melee: 2, weapons: [greataxe]}
  - {name: Mara, side: party, melee: 2, athletics: 3, armor: light, shield: true, weapons: [sword]}
