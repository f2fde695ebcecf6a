// A child process of pool.ts. It is asked first to set the stage, and then to run trials.
import { answer } from '../files/child.js';
import { Simulator, type Stage, type Trial } from './simulator.js';

let simulator: Simulator;

answer(async (question: Stage | Trial) => {
  if (!('clips' in question)) return simulator.run(question);
  simulator = new Simulator(question);
  return null;
});
