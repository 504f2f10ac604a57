"""Writes the data of sparse_product.toml. Put a matrix of your own here to time that instead."""

from pathlib import Path

import numpy as np

ROWS = 1024

chance = np.random.default_rng(1)
# Most rows are short and some are empty or long, as in a graph.
lengths = chance.geometric(1 / 8, ROWS) - 1
rows = np.repeat(np.arange(ROWS), lengths)
columns = np.concatenate([np.sort(chance.choice(ROWS, each, replace=False)) for each in lengths])
values = chance.uniform(-1, 1, len(columns)).astype(np.float32)
x = chance.uniform(-1, 1, ROWS).astype(np.float32)
y = np.bincount(rows, values.astype(np.float64) * x[columns], ROWS)

folder = Path(__file__).parent
np.save(folder / "row_starts", np.append(0, np.cumsum(lengths)).astype(np.int32))
np.save(folder / "columns", columns.astype(np.int32))
np.save(folder / "values", values)
np.save(folder / "x", x)
np.save(folder / "y", y.astype(np.float32))
