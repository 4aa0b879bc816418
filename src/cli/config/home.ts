// Servers start without a shell, so nothing else would turn `~/` into the home folder.
import { homedir } from 'node:os';
import { parse } from 'node:path';

export const expandHome = (text: string): string => text.replace(/^~(?=$|[\\/])/, () => homedir());

export function expandHomeInArgs(command: string, args: string[]): string[] {
  const program = parse(command).name.toLowerCase();
  // These run their arguments on another system, which has its own home folder.
  if (program === 'ssh' || program === 'wsl') return args;
  // A shell expands `~` in its script itself, and copes with spaces in the folder's name.
  const isScript = (index: number): boolean =>
    program.endsWith('sh') && /^-\w*c$/.test(args[index - 1] ?? '');
  return args.map((arg, index) => (isScript(index) ? arg : expandHome(arg)));
}
