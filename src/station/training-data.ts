export * from '../training/data.js';
