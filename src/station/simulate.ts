export * from '../headless/simulate.js';
