/** The `execArgv` for a child process: only the loaders, since a caller's --eval or --inspect would run again. */
export function loaderFlags(flags = process.execArgv): string[] {
  const isLoader = (flag = ''): boolean => /^--(import|require)$/.test(flag);
  return flags.filter((flag, at) => isLoader(flag.split('=')[0]) || isLoader(flags[at - 1]));
}
