"""What is hard for me, why, and what should I practise?

`notes` turns a play into a table. `habits` finds steady earliness or lateness in it, and
`weaknesses` finds the `groups` of notes on which the spread and the misses grow. `findings` ranks
both by what they cost, `wording` puts them in words, and `drills` makes a chart for each.
"""
