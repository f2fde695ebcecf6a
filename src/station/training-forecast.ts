export * from '../training/forecast.js';
