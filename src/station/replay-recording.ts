export * from '../headless/replay-recording.js';
