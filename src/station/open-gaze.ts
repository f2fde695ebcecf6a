export * from '../recordings/open-gaze.js';
