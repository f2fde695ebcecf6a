export * from '../headless/replay-session.js';
