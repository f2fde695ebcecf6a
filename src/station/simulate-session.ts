export * from '../headless/simulator.js';
