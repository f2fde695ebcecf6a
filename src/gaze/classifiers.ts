import { idtFixations, type IdtOptions } from './idt.js';
import { nslrHmmClassifier } from './nslr-hmm.js';
import { ruleClassifier } from './rule-classifier.js';
import { type Classifier, FIXATION, type GazeTrace, indexAfter, SACCADE } from './trace.js';

export interface LiveClassifier {
  classify: Classifier;
  /** How much of the past it needs to label the present. */
  historyS: number;
}

/** Each call makes a classifier for one stream. */
export const CLASSIFIERS = {
  rules: (): LiveClassifier => ({ classify: ruleClassifier(), historyS: 1.2 }),
  'nslr-hmm': (): LiveClassifier => ({ classify: nslrHmmClassifier(), historyS: 2 }),
  idt: (options?: IdtOptions): LiveClassifier => ({
    classify: (trace) => idtLabels(trace, options),
    historyS: 1,
  }),
};

export type ClassifierName = keyof typeof CLASSIFIERS;

/** I-DT knows only fixations, and calls all else a saccade. */
function idtLabels(trace: GazeTrace, options?: IdtOptions): Uint8Array {
  const labels = new Uint8Array(trace.length).fill(SACCADE);
  for (const { startS, endS } of idtFixations(trace, options))
    labels.fill(FIXATION, indexAfter(trace, startS) - 1, indexAfter(trace, endS));
  return labels;
}
