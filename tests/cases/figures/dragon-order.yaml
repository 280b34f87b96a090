system: echelon
combatants:
  - name: Ranger
    side: heroes
    initiative: 50
    tier: 5
    hp: 10
    armor: [{material: leather, coverage: standard}]
    weapons: [{name: bow, talents: [5], range: ranged}]
  - name: Drakeborn
    side: heroes
    tier: 4
    hp: 10
    natural_armor: Td8
    weapons: [{name: spear, talents: [4]}]
  - name: Paladin
    side: heroes
    initiative: 75
    tier: 6
    hp: 18
    armor: [{material: plate, coverage: full, bonus: 2}]
    weapons: [{name: sunblade, talents: [6, 3], range: both}]
  - name: Dragon
    side: dragon
    initiative: 25
    tier: 7
    natural_armor: 7d12
    aura: {dice: 3d8}
    weapons: [{name: jaws, talents: [7], damage: 2}, {name: breath, range: ranged}]
