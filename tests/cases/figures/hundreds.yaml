system: 24-system
combatants:
  - {name: A, side: party, count: 2, stamina: 100, armor: {converts: 1, integrity: 100}, shield: 100, body: {head: 100, core: 100, arms: 100, legs: 100}, weapons: [{name: sword, integrity: 100}], tactics: {attack: best}}
  - {name: B, side: foes, count: 2, attacks: 3, stamina: 100, armor: {converts: 1, integrity: 100}, shield: 100, body: {head: 100, core: 100, arms: 100, legs: 100}, weapons: [{name: sword, integrity: 100}]}
