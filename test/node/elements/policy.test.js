import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readHostFonts } from '../../../src/browser/app-frame/app/sandbox/host-fonts.ts';
import { buildPolicy } from '../../../src/browser/app-frame/app/sandbox/policy.ts';

const SEEDED = { seed: 11, numRuns: 400 };
const PAGE = 'https://chat.example.com';
const FIELDS = ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'];
const build = (meta, options) =>
  buildPolicy(meta, { strict: false, ownOrigins: [PAGE], ...options });
const directives = ({ enforced }) =>
  Object.fromEntries(
    enforced.policy
      .split('; ')
      .map((part) => part.split(' '))
      .map(([name, ...sources]) => [name, sources]),
  );

const PIECES = [
  'https://',
  'wss://',
  'http://',
  '*',
  '*.',
  'a.example',
  'chat.example.com',
  ':8443',
  ':*',
  '/lib',
  '/..',
  '/',
  ';',
  ',',
  ' ',
  "'self'",
  '\n',
  '@',
  '%3b',
  'script-src',
  'data:',
  'ü',
];
const entry = fc.oneof(
  fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join('')),
  fc.webUrl(),
  fc.jsonValue({ maxDepth: 1 }),
);
const csp = fc.record(
  Object.fromEntries(FIELDS.map((field) => [field, fc.oneof(fc.array(entry), entry)])),
  { requiredKeys: [] },
);

test('no declaration can add a directive, a keyword or anything but a host source', () => {
  const closed = directives(build({}));
  fc.assert(
    fc.property(csp, (declared) => {
      const actual = directives(build({ csp: declared }));
      assert.deepEqual(Object.keys(actual), Object.keys(closed));
      for (const [name, sources] of Object.entries(actual)) {
        for (const added of sources.filter((source) => !closed[name].includes(source))) {
          assert.match(added, /^(https?|wss?):\/\/(\*\.)?[a-z0-9.-]+(:(\d+|\*))?(\/[^\s;,'*]+)?$/);
          assert.ok(!['default-src', 'object-src', 'form-action'].includes(name));
          if (name === 'worker-src') assert.ok(actual['script-src'].includes(added));
        }
      }
    }),
    SEEDED,
  );
});

test('each entry is either granted or reported', () => {
  fc.assert(
    fc.property(entry, (value) => {
      const { granted, dropped } = build({ csp: { connectDomains: [value] } });
      assert.equal(granted.csp.connectDomains.length + dropped.length, 1);
    }),
    SEEDED,
  );
});

test("the host's list is a ceiling", () => {
  fc.assert(
    fc.property(csp, (declared) => {
      const widened = FIELDS.map((field) => [
        field,
        ['https://a.example', declared[field] ?? []].flat(),
      ]);
      const { granted } = build(
        { csp: Object.fromEntries(widened) },
        { allowDomains: 'https://a.example' },
      );
      for (const [first, ...others] of Object.values(granted.csp)) {
        assert.equal(first, 'https://a.example');
        assert.ok(others.every((source) => source.startsWith('https://a.example/')));
      }
    }),
    SEEDED,
  );
  const narrowed = (declared, allowDomains) =>
    build({ csp: { connectDomains: [declared] } }, { allowDomains }).granted.csp.connectDomains;
  assert.deepEqual(narrowed('https://*.cdn.example', 'https://a.cdn.example'), [
    'https://a.cdn.example',
  ]);
  assert.deepEqual(narrowed('https://a.cdn.example/', 'https://*.cdn.example'), [
    'https://a.cdn.example',
  ]);
  assert.deepEqual(narrowed('https://a.example', ''), []);
});

test('a path, a port wildcard and a missing scheme are granted, no wider than declared', () => {
  const granted = (declared, allowDomains) =>
    build({ csp: { connectDomains: [declared] } }, { allowDomains }).granted.csp.connectDomains[0];
  for (const [declared, expected, allowDomains] of [
    ['https://cdn.example/npm/@a/b@1.2/', 'https://cdn.example/npm/@a/b@1.2/'],
    ['ws://localhost:*', 'ws://localhost:*'],
    ['*.cdn.example', 'https://*.cdn.example'],
    ['cdn.example:8443/a.js', 'https://cdn.example:8443/a.js'],
    ['localhost:5173', 'http://localhost:5173'],
    ['https://*.cdn.example:*/lib/', 'https://a.cdn.example/lib/', 'a.cdn.example'],
    ['https://cdn.example', 'https://cdn.example/lib/', 'https://cdn.example/lib/'],
    ['https://cdn.example/lib/../x/', undefined, 'https://cdn.example/lib/'],
    ['https://cdn.example/library', undefined, 'https://cdn.example/lib'],
    ['https://cdn.example', undefined, 'https://*.cdn.example'],
    ['https://evilcdn.example', undefined, 'https://*.cdn.example'],
    ['https://cdn.example:8443', undefined, 'https://cdn.example'],
    ...['*', '*:*', 'https:', 'data:', 'self', '*.com', 'https://a.example/a;b', 'a.example/*'].map(
      (refused) => [refused, undefined],
    ),
  ])
    assert.equal(granted(declared, allowDomains), expected, declared);
});

test("a worker may import from what is declared, except the page's and the sandbox's origin", () => {
  const csp = { resourceDomains: ['https://cdn.example', PAGE, 'https://*.example.com'] };
  const workerSrc = (options) => directives(build({ csp }, options))['worker-src'];
  assert.deepEqual(workerSrc(), ['blob:', 'data:', 'https://cdn.example']);
  assert.deepEqual(workerSrc({ strict: true }), ["'none'"]);
});

test("the host's fonts add their own files to the policy, and nothing else", () => {
  const fonts = readHostFonts(`
    @import url('https://fonts.googleapis.com/css2?family=Inter:wght@400;700&display=swap');
    @import "https://type.example/kit/a.css";
    /* url(https://old.example/a.woff) */
    @font-face { src: url(https://cdn.example/a.woff2?v=1) format("woff2"), url("https://cdn.example/"),
      url("https://cdn.example/a;script-src") }`);
  const {
    'style-src': styles,
    'font-src': files,
    ...rest
  } = directives(build({}, { strict: true, fonts }));
  assert.deepEqual(styles.slice(1), [
    'https://fonts.googleapis.com/css2',
    'https://type.example/kit/a.css',
  ]);
  assert.deepEqual(files, [
    'https://fonts.gstatic.com',
    'https://type.example/kit/',
    'https://cdn.example/a.woff2',
  ]);
  assert.doesNotMatch(JSON.stringify(rest), /https/);
});

test("no spelling of the page's origin can be framed", () => {
  const spellings = [
    PAGE,
    `${PAGE}:443/`,
    'HTTPS://CHAT.example.com',
    'http://chat.example.com',
    'https://*.example.com',
    'https://*.com',
    'chat.example.com',
    '*.example.com:*',
    `${PAGE}:*`,
    `${PAGE}/embed/`,
  ];
  assert.deepEqual(
    directives(build({ csp: { frameDomains: [...spellings, 'https://video.example'] } }))[
      'frame-src'
    ],
    ['https://video.example'],
  );
});

test('the strict policy has inline code and data: media, and nothing else', () => {
  const open = Object.entries(directives(build({}, { strict: true }))).filter(
    ([, [first]]) => first !== "'none'",
  );
  assert.deepEqual(Object.fromEntries(open), {
    'script-src': ["'unsafe-inline'"],
    'style-src': ["'unsafe-inline'"],
    'img-src': ['data:'],
    'media-src': ['data:'],
  });
});

test('permissions other than clipboard write need the opt-in of the host', () => {
  const permissions = { camera: {}, geolocation: {}, clipboardWrite: {}, usb: {} };
  assert.equal(build({ permissions }).enforced.allow, 'clipboard-write');
  assert.equal(
    build({ permissions }, { allowPermissions: 'usb microphone camera geolocation' }).enforced
      .allow,
    'camera; geolocation',
  );
});
