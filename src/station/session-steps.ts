export * from '../recordings/session-steps.js';
