"""From a table to a dataset: the part that each column plays, and whether the values agree."""
