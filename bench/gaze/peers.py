"""Times one peer on a gaze table in degrees at 200 Hz:  peers.py remodnav|pymovements table.csv out.tsv"""
import json
import logging
import sys
import time

import numpy as np
import polars

peer, path, out = sys.argv[1:]
table = polars.read_csv(path).to_numpy()

if peer == "remodnav":
    from remodnav.clf import EyegazeClassifier

    logging.disable(logging.WARNING)
    data = np.rec.fromarrays([table[:, 1].copy(), table[:, 2].copy()], names="x,y")
    # Its default smoothing of 19 ms is under four samples at 200 Hz, and it needs an odd number.
    classifier = EyegazeClassifier(px2deg=1.0, sampling_rate=200.0)
    detect = lambda: classifier(classifier.preproc(data, savgol_length=0.025), classify_isp=True, sort_events=True)
else:
    from pymovements.events.detection import idt

    steps_ms = np.round(table[:, 0] * 1000).astype(np.int64)
    detect = lambda: idt(table[:, 1:3], steps_ms, minimum_duration=100, dispersion_threshold=2.0).frame.rows()

wall, cpu = time.perf_counter(), time.process_time()
events = detect()
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
with open(out, "w") as file:
    file.writelines(f"{event}\n" for event in events)
print(json.dumps({"wallS": wall, "cpuS": cpu, "events": len(events), "processCpuS": time.process_time()}))
