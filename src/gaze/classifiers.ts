import { ruleClassifier } from './rule-classifier.js';
import type { Classifier } from './trace.js';

export interface LiveClassifier {
  classify: Classifier;
  /** How much of the past it needs to label the present. */
  historyS: number;
}

export const CLASSIFIERS = {
  rules: (): LiveClassifier => ({ classify: ruleClassifier(), historyS: 0.7 }),
};

export type ClassifierName = keyof typeof CLASSIFIERS;
