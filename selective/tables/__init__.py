"""From bytes or a frame to a table, with one reader for each format. Nothing here knows what a column means."""
