# A legendary dragon, with 7d12 scales and a fiery aura, against three heroes.
system: echelon
combatants:
  - name: Paladin
    side: heroes
    tier: champion
    hp: 18
    armor: [{material: plate, coverage: full, bonus: 2}]  # dwarven work, enchanted
    weapons: [{name: sunblade, talents: [6, 3], range: both}]  # it cuts at a distance too
  - name: Ranger
    side: heroes
    tier: master
    hp: 10
    armor: [{material: leather, coverage: standard}]
    weapons: [{name: bow, talents: [5], range: ranged}]
  - name: Drakeborn
    side: heroes
    tier: heroic
    hp: 10
    natural_armor: Td8  # a scaly hide
    weapons: [{name: spear, talents: [4]}]
  - name: Dragon
    side: dragon
    tier: legendary
    natural_armor: 7d12
    aura: {dice: 3d8}
    weapons:
      - {name: jaws, talents: [7], damage: 2}
      - {name: breath, range: ranged}
