"""Q6: what each choice, roll and edit of a played fight did to the chance to win.

`moves.py` replays the fight as one move for each of those, and `scoring.py` scores the position
after every move and after every option that was passed over. `reviewing.py` puts the two together
as the `Review` of `result.py`, which `wording.py` tells in sentences. Only scoring and reviewing
load the engines, so the table's server can read a review without them.
"""
