# A young dragon breathes on all who stand together, and its kobolds run when it falls.
system: echelon
places: [tunnel, cavern, hoard]
combatants:
  - name: Knight
    side: party
    at: tunnel
    tier: master
    armor: [{material: plate, coverage: standard}]
    weapons: [{name: longsword, talents: [4], damage: 2}]
  - name: Priest
    side: party
    at: tunnel
    tier: heroic
    armor: [{material: chain, coverage: standard}]
    weapons: [{name: sunburst, range: both, targets: 2, uses: 1, damage: 2}, {name: mace, talents: [2]}]
  - name: Scout
    side: party
    at: tunnel
    tier: heroic
    armor: [{material: leather, coverage: standard}]
    weapons: [{name: longbow, talents: [4]}, knife]
    tactics: {move: hold, flee: {health: 4}}
  - name: Dragon
    side: foes
    at: hoard
    tier: champion
    natural_armor: 4d10
    weapons:
      - {name: breath, dice: Td10, range: both, targets: all, uses: 2}  # all at one place
      - {name: jaws, talents: [5], damage: 2}
  - {name: Kobold, side: foes, count: 2, at: cavern, tier: basic, hp: 4, weapons: [spear], tactics: {flee: {leader: Dragon}}}
