"""A sample as the mathematics needs it: counts of plain rows, or the units of any other evidence."""
