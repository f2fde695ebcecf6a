"""Norfair's side of tracker.ts: python norfair_peer.py <detections> <out>. Prints the time, without imports."""

import json
import sys
import time

import numpy as np
from norfair import Detection, Tracker

wall, cpu = time.perf_counter(), time.process_time()
rows = np.loadtxt(sys.argv[1], delimiter=",")
follower = Tracker("iou", 0.9, hit_counter_max=5, initialization_delay=3)
with open(sys.argv[2], "w") as out:
    for frame in np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1):
        seen = [Detection(np.array([[x, y], [x + w, y + h]])) for x, y, w, h in frame[:, 2:6]]
        for found in follower.update(seen):
            (x, y), (w, h) = found.estimate[0], found.estimate[1] - found.estimate[0]
            out.write(f"{frame[0, 0]:.0f},{found.id},{x},{y},{max(w, 0)},{max(h, 0)},1\n")
print(json.dumps({"wallS": time.perf_counter() - wall, "cpuS": time.process_time() - cpu}))
