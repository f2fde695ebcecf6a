"""Norfair's side of tracker.ts: python norfair_peer.py <detections> <out> <calls>. Prints each call's CPU seconds."""

import json
import sys
import time

import numpy as np
from norfair import Detection, Tracker


def track(path, out_path):
    rows = np.loadtxt(path, delimiter=",")
    follower = Tracker("iou", 0.9, hit_counter_max=5, initialization_delay=3)
    with open(out_path, "w") as out:
        for frame in np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1):
            seen = [Detection(np.array([[x, y], [x + w, y + h]])) for x, y, w, h in frame[:, 2:6]]
            for found in follower.update(seen):
                (x, y), (w, h) = found.estimate[0], found.estimate[1] - found.estimate[0]
                out.write(f"{frame[0, 0]:.0f},{found.id},{x},{y},{max(w, 0)},{max(h, 0)},1\n")


marks = [time.process_time()]
for _ in range(int(sys.argv[3])):
    track(sys.argv[1], sys.argv[2])
    marks.append(time.process_time())
print(json.dumps(marks))
