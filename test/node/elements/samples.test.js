import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  connectSettings,
  connectTo,
  slugOf,
} from '../../../src/browser/tool-catalog/detail/connect-settings.ts';
import { requestFor, schemaOf } from '../../../src/browser/tool-catalog/detail/offering-request.ts';
import { sampleArguments, samplesOf } from '../../../src/browser/tool-catalog/detail/samples.ts';

const texts = (sources) => sources.map(({ text }) => text);

test('both samples hold exactly the arguments, whatever is in them', () => {
  const check = (args) => {
    const params = JSON.parse(JSON.stringify({ name: 'a"`${b}\n', arguments: args }));
    const [json, code] = texts(samplesOf('callTool', params, undefined, String));
    assert.deepEqual(JSON.parse(json).params, params);
    const call = code.slice(code.indexOf('client.callTool('));
    assert.deepEqual(
      new Function('client', `return ${call}`)({ callTool: (sent) => sent }),
      params,
    );
  };
  check(JSON.parse('{"__proto__":{"a":"\\"__proto__\\":"}}'));
  fc.assert(fc.property(fc.dictionary(fc.string(), fc.jsonValue()), check), { seed: 14 });
});

test('a sample has stand-ins for secrets and for what is required but empty', () => {
  const schema = {
    properties: { city: { type: 'string' }, pin: { type: 'string', format: 'password' } },
    required: ['city'],
  };
  const typed = { city: '', pin: '1', max_tokens: 5, pageToken: 'p', auth: [{ apiKey: 'k' }] };
  assert.deepEqual(sampleArguments(schema, typed), {
    city: '<city>',
    pin: '<pin>',
    max_tokens: 5,
    pageToken: 'p',
    auth: [{ apiKey: '<apiKey>' }],
  });
});

test("no credential in the page's URL reaches a setting or a sample", () => {
  const endpoint = {
    url: 'https://me:SECRET@a.test/mcp?api-key=SECRET&SECRET#SECRET',
    auth: 'bearer',
  };
  const connect = connectTo(endpoint);
  const settings = texts(connectSettings(slugOf({ id: 'a.test' }), connect));
  for (const text of [...settings, ...texts(samplesOf('callTool', {}, connect, String))])
    assert.doesNotMatch(text, /SECRET/);
  const server = {
    url: 'https://a.test/mcp?api-key=YOUR_API_KEY&YOUR_KEY',
    headers: { Authorization: 'Bearer YOUR_TOKEN' },
  };
  assert.deepEqual(JSON.parse(settings[1]), { mcpServers: { 'a-test': server } });
  assert.deepEqual(JSON.parse(settings[2]), { servers: { 'a-test': { type: 'http', ...server } } });
});

test("a shell reads a server's name and URL as two words", () => {
  const url = "https://a.test/it's/$(echo);x&y";
  const name = slugOf({ id: 'a', name: '--scope $(echo) "A"' });
  const [command] = texts(connectSettings(name, connectTo({ url })));
  const words = execFileSync('sh', ['-c', `claude() { printf '%s\\n' "$@"; }; ${command}`]);
  assert.equal(String(words), `mcp\nadd\n--transport\nhttp\nscope-echo-a\n${url}\n`);
});

test("a template's values are encoded, and its query is optional", () => {
  const template = { kind: 'template', alias: 'a://{id}/{+path}{?q,constructor}' };
  assert.deepEqual(schemaOf(template).required, ['id', 'path']);
  const { params } = requestFor(template, { id: 'a/b c', path: 'x/y', q: '&' });
  assert.equal(params.uri, 'a://a%2Fb%20c/x/y?q=%26');
});

test('a path that is typed for {/path*} becomes its segments', () => {
  const uriOf = (alias, path) => requestFor({ kind: 'template', alias }, { path }).params.uri;
  assert.equal(uriOf('repo://a{/path*}', 'src/main.ts'), 'repo://a/src/main.ts');
  assert.equal(uriOf('repo://a{/ref,path*}', '/a b/c?'), 'repo://a/a%20b/c%3F');
  assert.equal(uriOf('repo://a{/path}', 'src/main.ts'), 'repo://a/src%2Fmain.ts');
});
