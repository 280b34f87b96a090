# An archer waits behind a barred door, which must be forced or broken.
system: 24-system
combatants:
  - {name: Tam, side: party, melee: 1, athletics: 1, stamina: 2, weapons: [axe]}
  - creature: poacher
    name: Archer
    side: outlaws
    ranged: 3
    cover: total  # the door: no attack goes in or out
