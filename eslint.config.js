import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const pureFolders = 'src/{engine,plots,queue,interest,gaze,fvid,math,text}/**';
const impureGlobals = [
  ...['process', 'Buffer', 'console', 'fetch', 'crypto', 'window', 'document'],
  ...['Date', 'performance', 'setTimeout', 'setInterval', 'setImmediate'],
];

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      // Numeric loops index typed arrays within known bounds.
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      eqeqeq: 'error',
    },
  },
  {
    files: ['src/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: [pureFolders],
    rules: {
      'no-restricted-globals': ['error', ...impureGlobals],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  { files: ['examples/**'], languageOptions: { globals: { console: 'readonly', process: 'readonly' } } },
  { files: ['**/*.cjs'], languageOptions: { globals: { module: 'writable' } } },
);
