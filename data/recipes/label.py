"""Stand in for the person who labels the simulated tickets: python data/recipes/label.py SHEET [SHEET ...]"""

import sys
from pathlib import Path

import pandas as pd

teams = pd.read_csv(Path(__file__).with_name("truth.csv"), index_col="id")["team"]
for path in sys.argv[1:]:
    sheet = pd.read_csv(path)
    sheet["correct"] = (sheet["answer"] == sheet["id"].map(teams)).astype(int)
    sheet.to_csv(path, index=False)
