# A warhorse in heavy barding against wolves: layers make 1d12+1d10+1d8.
system: echelon
combatants:
  - name: Warhorse
    side: riders
    tier: expert
    natural_armor: 1d12  # hide: it covers everything, but thinly
    armor:
      - {material: plate, coverage: piecemeal}  # 3d8
      - {material: chain, coverage: standard}  # 2d10
    weapons: [{name: hooves, damage: 2}]
  - {name: Wolf, side: pack, count: 3, tier: basic, hp: 5, weapons: [{name: bite}]}
