export * from '../headless/run-log.js';
