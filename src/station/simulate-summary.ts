export * from '../headless/summary.js';
