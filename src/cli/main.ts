#!/usr/bin/env node
import { readFlags } from './flags.js';
import { fail } from './terminal.js';

try {
  const flags = readFlags(process.argv.slice(2));
  if (typeof flags === 'string') console.log(flags);
  else if (flags.command === 'dev') await (await import('./dev/dev.js')).dev(flags);
  else await (await import('./build/build.js')).build(flags);
} catch (error) {
  fail(error);
}
