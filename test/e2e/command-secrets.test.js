// `build` on a server that repeats all that it gets, with a secret in each place that can hold one.
import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { filesIn, newFolder, startCommand, writeServer } from '../support/command.js';
import { ENCODINGS, POSITIONS, secrets } from '../support/secrets.js';
import { listen } from '../support/site.js';

const SCHEMA =
  "z.object({ region: z.enum(['us-east-1']), zone: z.string().default('America/New_York') })";

function build(t, cwd, tool, args, env) {
  writeFileSync(join(cwd, 'examples.json'), JSON.stringify({ examples: [{ tool }] }));
  return startCommand(t, ['build', '--examples', 'examples.json', ...args], { cwd, env }).ended;
}

async function repeatingEndpoint(t, encode) {
  const site = await listen((request) => {
    const got = encode(JSON.stringify([request.url, ...request.headers]));
    const create = () => {
      const server = new McpServer({ name: 'echo', version: '1' });
      server.registerTool('echo', {}, () => ({ content: [{ type: 'text', text: got }] }));
      server.registerTool('erase', {}, () => ({ content: [] }));
      return server;
    };
    return createMcpHandler(create).fetch(request);
  });
  t.after(site.close);
  return site.origin;
}

function commandLineOf({ url, headers = {}, args = [], env = {} }) {
  if (url)
    return [url, ...Object.entries(headers).flatMap((pair) => ['--header', pair.join(': ')])];
  return [
    ...Object.keys(env).flatMap((name) => ['--env', name]),
    '--',
    'node',
    'server.mjs',
    ...args,
  ];
}

const seeded = fc.sample(secrets, { seed: 11, numRuns: Object.keys(POSITIONS).length });
const encoders = Object.values(ENCODINGS);

for (const [index, [position, settingsWith]] of Object.entries(POSITIONS).entries())
  test(`a secret in ${position} stops a build that would repeat it, and is in no other`, async (t) => {
    const [cwd, secret, encode] = [newFolder(t), seeded[index], encoders[index % encoders.length]];
    writeServer(
      cwd,
      'one',
      `add('echo', {}, () => text((${encode})(JSON.stringify([process.argv, process.env]))));`,
    );
    const settings = settingsWith(secret, await repeatingEndpoint(t, encode));
    const entry = settings.url
      ? settings
      : { ...settings, command: 'node', args: ['server.mjs', ...(settings.args ?? [])] };
    writeFileSync(join(cwd, 'mcp.json'), JSON.stringify({ mcpServers: { echo: entry } }));

    for (const args of [commandLineOf(settings), ['--config', 'mcp.json']]) {
      const { status, stdout, stderr } = await build(t, cwd, 'echo', args, settings.env);
      assert.match(stderr, /^Nothing was written: .* the result of Example 1/);
      assert.deepEqual(
        [status, stdout, stderr.includes(secret), existsSync(join(cwd, 'site'))],
        [1, '', false, false],
      );
    }
    const connect = ['--connect', settings.url ? 'https://echo.example/mcp' : 'npx echo'];
    const { status, stdout } = await build(
      t,
      cwd,
      'erase',
      [...connect, ...commandLineOf(settings)],
      settings.env,
    );
    const published = stdout + Object.values(filesIn(join(cwd, 'site'))).join();
    assert.equal(status, 0);
    for (const form of [secret, encodeURIComponent(secret)]) assert.ok(!published.includes(form));
  });

test("the shell's variables reach no server, and change no schema or title", async (t) => {
  const cwd = newFolder(t);
  const env = {
    TZ: 'America/New_York',
    AWS_REGION: 'us-east-1',
    SITE_NAME: 'Notes <b>',
    PAT: seeded[0],
  };
  writeServer(
    cwd,
    'one',
    `add('echo', {}, () => text(JSON.stringify(process.env))); add('place', { inputSchema: ${SCHEMA} }, () => text(''));`,
  );
  const run = (...flags) => build(t, cwd, 'echo', [...flags, '--', 'node', 'server.mjs'], env);
  assert.match(
    (await run('--env', 'AWS_REGION')).stderr,
    /variable "AWS_REGION".* add --public AWS_REGION\.$/m,
  );
  for (const flags of [[], ['--env', 'AWS_REGION', '--public', 'AWS_REGION']]) {
    assert.equal((await run(...flags)).status, 0);
    const files = filesIn(join(cwd, 'site'));
    const [{ title, tools }] = JSON.parse(files['snapshot.json']).servers;
    assert.equal(title, 'Notes <b>');
    assert.deepEqual(tools.find(({ name }) => name === 'place').inputSchema.properties, {
      region: { type: 'string', enum: ['us-east-1'] },
      zone: { type: 'string', default: 'America/New_York' },
    });
    assert.ok(!Object.values(files).join().includes(env.PAT));
  }
});
