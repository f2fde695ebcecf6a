import { build } from 'esbuild';

await build({
  entryPoints: [
    { in: 'src/player/main.ts', out: 'player' },
    { in: 'src/player/player.css', out: 'player' },
    { in: 'src/player/index.html', out: 'player' },
    { in: 'src/player/mirror.ts', out: 'mirror' },
    { in: 'src/player/mirror.html', out: 'mirror' },
    { in: 'src/dashboard/main.ts', out: 'dashboard' },
    { in: 'src/dashboard/dashboard.css', out: 'dashboard' },
    { in: 'src/dashboard/index.html', out: 'dashboard' },
  ],
  outdir: 'dist/pages',
  loader: { '.html': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  // Old enough that a browser which cannot play the stream can still say so.
  target: 'es2020',
});
