/**
 * A stranger's words, made safe to print: control characters and marks that turn the writing's direction become
 * spaces. A line that is too long ends in "…".
 */
export function oneLine(text: string, mostCharacters = Infinity): string {
  const line = text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  if (line.length <= mostCharacters) return line;
  return `${line.slice(0, mostCharacters - 1).replace(/\p{Cs}$/u, '')}…`;
}
