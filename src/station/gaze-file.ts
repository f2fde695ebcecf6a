export * from '../recordings/gaze-file.js';
