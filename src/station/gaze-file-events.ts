export * from '../recordings/events.js';
