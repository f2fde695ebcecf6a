// A folder imports only from rows below its own. See docs/architecture.md.
const impureRows = [
  ['cli', 'player', 'dashboard'],
  ['server'],
  ['study'],
  ['analysis/activity', 'analysis/captions', 'analysis/head'],
  ['station', 'headless', 'training'],
  ['recordings'],
  ['pupil', 'lstm', 'library', 'session', 'simulation'],
  ['vision'],
  ['media', 'models'],
  ['files'],
];
const pureRows = [['engine', 'plots'], ['queue'], ['interest'], ['gaze', 'fvid'], ['math', 'text']];
const rows = [...impureRows, ...pureRows];
const inside = (folders) => `^src/(${folders.join('|')})/`;
const pure = inside(pureRows.flat());

const rules = [
  ...rows.flatMap((row, index) =>
    row.map((folder) => ({
      name: `layer-of-${folder}`,
      from: { path: inside([folder]) },
      to: { path: '^src/', pathNot: inside([folder, ...rows.slice(index + 1).flat()]) },
    })),
  ),
  {
    name: 'unknown-folder',
    from: { path: '^src/', pathNot: [inside(rows.flat()), '^src/index\\.ts$'] },
    to: {},
  },
  {
    name: 'pages-import-pure-code',
    from: { path: '^src/(player|dashboard)/' },
    to: { path: '^src/', pathNot: [pure, '^src/$1/', '^src/server/messages\\.ts$'] },
  },
  { name: 'pure-code-uses-no-node', from: { path: pure }, to: { dependencyTypes: ['core'] } },
  { name: 'source-stays-in-src', from: { path: '^src/' }, to: { path: '^(test|bench|scripts)/' } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
