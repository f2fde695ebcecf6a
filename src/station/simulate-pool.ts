export * from '../headless/pool.js';
