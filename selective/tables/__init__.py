"""From bytes or a frame to a table, with one reader for each format. Familiar names tell a header from a title."""
