"""Shots by PySceneDetect, then colour, light and motion by OpenCV. Prints the time taken, without imports."""
import json
import sys
import time

import cv2
import numpy as np
from scenedetect import AdaptiveDetector, detect

levels = np.arange(256) / 255
LINEAR = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4).astype(np.float32)
BGR_WEIGHTS = np.array([0.0722, 0.7152, 0.2126], np.float32)


def measure(path):
    capture = cv2.VideoCapture(path)
    frames, previous = [], None
    while (frame := capture.read()[1]) is not None:
        small = cv2.resize(frame, (160, 90), interpolation=cv2.INTER_AREA)
        histogram = [cv2.calcHist([small], [channel], None, [32], [0, 256]) for channel in range(3)]
        grid = cv2.resize(cv2.LUT(small, LINEAR), (8, 6), interpolation=cv2.INTER_AREA) @ BGR_WEIGHTS
        motion = 0 if previous is None else cv2.norm(small, previous, cv2.NORM_L1) / small.size
        frames.append((histogram, grid, motion))
        previous = small
    return frames


for path in sys.argv[1:]:
    start, start_cpu = time.perf_counter(), time.process_time()
    scenes = detect(path, AdaptiveDetector(min_scene_len=1))
    frames = measure(path)
    print(json.dumps({
        "wallS": time.perf_counter() - start,
        "cpuS": time.process_time() - start_cpu,
        "pictures": len(frames),
        "cuts": [scene[0].frame_num for scene in scenes[1:]],
    }))
