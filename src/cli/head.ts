import type { Command } from 'commander';
import * as evaluate from './head-evaluate.js';
import * as label from './head-label.js';
import * as predict from './head-predict.js';
import * as prepare from './head-prepare.js';
import * as render from './head-render.js';
import * as train from './head-train.js';

// Each file's `register` adds its command to the `head` group.
const COMMANDS: { register(head: Command): void }[] = [label, prepare, render, train, predict, evaluate];

export function register(head: Command): void {
  head.addHelpText('after', '\nExample:\n  fovea head predict talk.mp4 --fov 90 --out forecast.mp4');
  for (const command of COMMANDS) command.register(head);
}
