import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';

// A page is a folder with an index.html, a main.ts and perhaps a style.css. It is built under the folder's name.
const entryPoints = ['src/player', 'src/dashboard']
  .flatMap((root) => readdirSync(root, { recursive: true, encoding: 'utf8' }).map((path) => join(root, path)))
  .filter((path) => ['index.html', 'main.ts', 'style.css'].includes(basename(path)))
  .map((path) => ({ in: path, out: basename(dirname(path)) }));

await build({
  entryPoints,
  outdir: 'dist/pages',
  loader: { '.html': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  // Old enough that a browser which cannot play the stream can still say so.
  target: 'es2020',
});
