"""Exact nearest-colour searches in NumPy and SciPy. Prints each one's CPU ms per query and its distances."""
import json
import sys
import time

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

rows, *query_sets = (np.fromfile(path, np.float32).reshape(-1, 96) for path in sys.argv[1:])
rows64 = rows.astype(np.float64)


def summary(colours, blocks):
    return colours.reshape(*colours.shape[:-1], blocks, -1).sum(-1)


def pruned(blocks):
    columns = np.ascontiguousarray(summary(rows, blocks).T)

    def search(query):
        bound = np.abs(columns - summary(query, blocks)[:, None]).sum(0)
        limit = np.abs(rows[bound.argmin()] - query).sum()
        return np.abs(rows[bound <= limit + 1e-6] - query).sum(1).min()

    return search


def tree_pruned(blocks):
    tree = cKDTree(summary(rows64, blocks))

    def search(query):
        short = summary(query.astype(np.float64), blocks)
        limit = np.abs(rows[tree.query(short, k=4, p=1)[1]] - query).sum(1).min()
        near = tree.query_ball_point(short, limit + 1e-6, p=1, return_sorted=False)
        return np.abs(rows[near] - query).sum(1).min()

    return search


whole_tree = cKDTree(rows64)
searches = {
    "NumPy, every row": (lambda query: np.abs(rows - query).sum(1).min(), 20),
    "SciPy cdist": (lambda query: cdist(query[None], rows64, "cityblock").min(), 20),
    "NumPy, pruned by 3 sums": (pruned(3), None),
    "NumPy, pruned by 12 sums": (pruned(12), None),
    "SciPy cKDTree": (lambda query: whole_tree.query(query, p=1)[0], None),
    "SciPy cKDTree of 12 sums, then NumPy": (tree_pruned(12), None),
}
results = []
for queries in query_sets:
    results.append({})
    for name, (search, count) in searches.items():
        search(queries[0])
        start = time.process_time()
        distances = [float(search(query)) for query in queries[:count]]
        results[-1][name] = {"ms": 1000 * (time.process_time() - start) / len(distances), "distances": distances}
print(json.dumps(results))
