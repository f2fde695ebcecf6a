export * from '../headless/screen.js';
