export * from '../headless/run-difference.js';
