# A guard in mail holds a gate against an ogre and two kobolds.
system: classic
combatants:
  - {name: Guard, side: town, hp: 30, weapon: halberd, to_hit: 6, damage: 1d10+3, armor: 6, reduction: 3}
  - {name: Ogre, side: raiders, hp: 18, weapon: club, to_hit: 4, damage: 2d8}
  - {name: Kobold, side: raiders, count: 2, hp: 4, weapon: knife, to_hit: 3, damage: 1d4}
