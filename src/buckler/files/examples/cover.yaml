# Two guards hold an inn yard from behind a cart and a corner, as smoke drifts in.
system: 24-system
combatants:
  - name: Ives
    side: guards
    ranged: 3
    athletics: 2
    armor: light
    cover: obstacle  # the cart: +2 against arrows while the legs hold it
    hold_cover: true
    object: true  # its tailboard, for blocking
    weapons: [bow, dagger]
  - name: Oda
    side: guards
    melee: 3
    athletics: 1
    armor: medium
    cover: structure  # the stable's corner: it helps in melee too
    hold_cover: true
    weapons: [sword]
  - {name: Brute, side: bandits, melee: 2, armor: light, weapons: [maul], tactics: {attack: full}}
  - name: Poacher
    side: bandits
    count: 2
    ranged: 1
    concealment: light  # the smoke
    weapons: [bow]
    tactics: {target: random}
