import { LRUCache } from 'lru-cache';
import type { Home } from '../files/home.js';
import type { TrackedObject } from '../fvid/footage.js';
import { type Region, regionsAt } from '../fvid/regions.js';
import { chanceOfLooking } from '../interest/looking.js';
import { Library } from '../library/library.js';
import { readRegions } from '../library/regions.js';

const KEPT_FRAMES = 200_000;

/** Every object of one label in one frame. */
export interface Target {
  /** Tells a box drawn by hand from a tracked object of the same label. */
  key: string;
  label: string;
  isDrawn: boolean;
  boxes: TrackedObject[];
  chance: number;
}

export interface Scene {
  targets: Target[];
  /** Of landing on any tracked object. Null if there is none. Drawn boxes never alter a score. */
  chance: number | null;
}

/** What each frame holds, worked out once for all the viewers who saw it. */
export class Scenery {
  readonly library: Library;
  /** The footage whose .fvid could not be read, with the reason. */
  readonly missing = new Map<string, string>();
  private readonly regions = new Map<string, Region[]>();
  private readonly scenes = new LRUCache<string, Scene>({ max: KEPT_FRAMES });

  constructor(private readonly home: Home) {
    this.library = new Library(home);
  }

  at(hash: string, frame: number): Scene {
    const key = `${frame} ${hash}`;
    let scene = this.scenes.get(key);
    if (!scene) this.scenes.set(key, (scene = this.read(hash, frame)));
    return scene;
  }

  private read(hash: string, frame: number): Scene {
    if (this.missing.has(hash)) return { targets: [], chance: null };
    let objects;
    try {
      objects = this.library.footage(hash).frame(frame).objects;
    } catch (error) {
      this.missing.set(hash, (error as Error).message);
      return this.read(hash, frame);
    }
    if (!this.regions.has(hash)) this.regions.set(hash, readRegions(this.home, hash));
    return {
      targets: [...targetsOf(objects, false), ...targetsOf(regionsAt(this.regions.get(hash)!, frame), true)],
      chance: objects.length > 0 ? chanceOfLooking(objects) : null,
    };
  }
}

function targetsOf(objects: TrackedObject[], isDrawn: boolean): Target[] {
  return [...new Set(objects.map(({ label }) => label))].map((label) => {
    const boxes = objects.filter((object) => object.label === label);
    return { key: `${isDrawn} ${label}`, label, isDrawn, boxes, chance: chanceOfLooking(boxes) };
  });
}
