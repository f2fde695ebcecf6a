export * from '../headless/engine-choices.js';
