import type { Command } from 'commander';
import * as classify from './activity-classify.js';
import * as draw from './activity-draw.js';
import * as evaluate from './activity-evaluate.js';
import * as train from './activity-train.js';

export function register(activity: Command): void {
  activity.addHelpText('after', '\nExample:\n  fovea activity classify gaze.csv');
  for (const command of [draw, classify, train, evaluate]) command.register(activity);
}
