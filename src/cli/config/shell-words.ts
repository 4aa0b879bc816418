/** Splits a command line at the spaces outside quotes. A backslash stays, as in a Windows path. */
export const shellWords = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
