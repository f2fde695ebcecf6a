import { meanLuminance, type PackedFrame } from '../fvid/block.js';
import type { StoredShot } from '../fvid/header.js';
import type { Enlarge, ShotFollower } from '../vision/finder.js';
import type { Size } from '../vision/picture.js';
import type { AnalysedPicture } from './analyse.js';
import { onScreen } from './look.js';

/** Gathers one shot, frame by frame. Black has no follower, and ends as frames without a shot. */
export class ShotBuilder {
  private readonly frames: PackedFrame[] = [];
  private readonly sums = { action: 0, cameraMotion: 0 };

  constructor(
    private readonly fromFrame: number,
    private readonly fps: number,
    private readonly follower: ShotFollower | null,
  ) {}

  get nextIsKeyframe(): boolean {
    return this.isKeyframe(this.frames.length);
  }

  async add({ look, movement, small }: AnalysedPicture, enlarge: Enlarge): Promise<void> {
    const { histogram, luminanceGrid } = look;
    this.frames.push({ histogram, luminanceGrid, motion: movement.motion, objects: [] });
    this.sums.action += movement.action;
    this.sums.cameraMotion += movement.cameraMotion;
    await this.follower?.add(small, enlarge);
  }

  async finish(video: Size): Promise<{ frames: PackedFrame[]; shot: StoredShot | null }> {
    const { frames, fromFrame } = this;
    if (!this.follower) return { frames, shot: null };
    const found = await this.follower.finish();
    frames.forEach(
      (frame, index) => (frame.objects = found.frames[index]!.map((box) => onScreen(box, video))),
    );
    const luminances = frames.map((frame) => meanLuminance(frame.luminanceGrid));
    const entries = frames.flatMap(({ histogram, objects }, index) =>
      this.isKeyframe(index)
        ? {
            frame: fromFrame + index,
            histogram: [...histogram],
            luminance: luminances[index]!,
            subject: objects[0] ?? null,
          }
        : [],
    );
    const shot = {
      fromFrame,
      toFrame: fromFrame + frames.length,
      action: this.sums.action / frames.length,
      cameraMotion: this.sums.cameraMotion / frames.length,
      luminance: luminances.reduce((total, luminance) => total + luminance) / frames.length,
      labels: found.labels,
      flashes: false,
      entries,
    };
    return { frames, shot };
  }

  private isKeyframe(index: number): boolean {
    return index % Math.round(this.fps) === 0;
  }
}
