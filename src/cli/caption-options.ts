import type { Command } from 'commander';
import type { CaptionerOptions } from '../analysis/captions/captioner.js';
import type { EmbedderOptions } from '../analysis/captions/search.js';
import { usualThreads, type ViewSettings } from '../analysis/captions/settings.js';
import { locateHome } from '../files/home.js';
import { startDownload } from './download-progress.js';
import type { GazeArgumentOptions } from './gaze-argument.js';

export interface CaptionFlags extends GazeArgumentOptions, Partial<ViewSettings> {
  gaze?: string;
  candidates?: string;
  plot?: string;
  frames?: number;
  startS?: number;
  clip?: string;
  model?: string;
  embedder?: string;
  threads?: number;
  background?: boolean;
  status?: boolean;
  again?: boolean;
}

export function addEmbedderOption(command: Command): Command {
  return command.option('--embedder <name|folder>', 'the sentence model (default: all-minilm-l6-v2)');
}

/** What opens the models, with a bar for their download. `coreShare` is how much of the machine they may take. */
export function modelOptions(
  flags: CaptionFlags,
  coreShare = 1,
): { options: CaptionerOptions & EmbedderOptions; stopDownload(): void } {
  const { view, sigmaDeg, blurDeg, model, embedder } = flags;
  const downloading = startDownload();
  return {
    options: {
      home: locateHome(flags.home),
      ...{ view, sigmaDeg, blurDeg, model, embedder },
      threads: flags.threads ?? usualThreads(coreShare),
      onProgress: downloading.update,
    },
    stopDownload: downloading.stop,
  };
}
