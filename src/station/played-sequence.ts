export * from '../recordings/played-sequence.js';
