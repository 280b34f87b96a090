# Three wolves, whose critical bites grab, close in on two drovers.
system: 24-system
combatants:
  - {name: Hale, side: party, melee: 2, athletics: 3, armor: light, weapons: [sword]}
  - {name: Wren, side: party, melee: 1, athletics: 2, traits: [tough], weapons: [spear]}
  - {creature: wolf, side: pack, count: 3}
