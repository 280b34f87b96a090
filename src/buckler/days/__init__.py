"""Q7: several fights in a row for one party, with a rest between them.

`plan.py` puts the party into each fight, and `playing.py` plays many days, a fight at a time.
Between fights `carrying.py` applies the table's own rules of what lasts and what a rest restores.
`results.py` has what comes of it.
"""
