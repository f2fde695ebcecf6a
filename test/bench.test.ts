import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

// Nothing else in CI loads the benchmarks, so a rename in the source could break them unseen.
test('every name that a benchmark imports exists', () => {
  const paths = readdirSync('bench', { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join('bench', name));
  const program = ts.createProgram(paths, { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const imports = paths.flatMap((path) =>
    program
      .getSourceFile(path)
      .statements.filter(ts.isImportDeclaration)
      .filter(({ moduleSpecifier }) => moduleSpecifier.text.startsWith('.'))
      .flatMap(({ importClause }) => importClause?.namedBindings?.elements ?? [])
      .map(({ name }) => ({ path, name })),
  );
  const missing = imports.filter(({ name }) =>
    checker.isUnknownSymbol(checker.getAliasedSymbol(checker.getSymbolAtLocation(name))),
  );
  expect(imports.length).toBeGreaterThan(100);
  expect(missing.map(({ path, name }) => `${path}: ${name.text}`)).toEqual([]);
});
