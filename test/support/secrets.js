// Made-up secrets, the places in which an author gives one to a server, and ways to repeat one.
import fc from 'fast-check';

export const secrets = fc.oneof(
  fc.stringMatching(/^[A-Za-z0-9]{8,40}$/, { size: 'max' }),
  fc.stringMatching(/^[a-z]{2,4}_[A-Za-z0-9_-]{12,40}$/, { size: 'max' }),
  fc.stringMatching(/^[A-Za-z0-9+/]{22,42}==$/, { size: 'max' }),
  fc.stringMatching(/^[A-Za-z0-9]{4}[!#%*.+][A-Za-z0-9]{4,8}$/, { size: 'max' }),
);

const inUrl = encodeURIComponent;

/** Each gives a server's `args`, `env`, or `url` and `headers`. */
export const POSITIONS = {
  'a bare argument': (secret) => ({ args: [secret] }),
  'an argument after a flag': (secret) => ({ args: ['--pat', secret] }),
  'a flag with =': (secret) => ({ args: [`--pat=${secret}`] }),
  'a header for a proxy': (secret) => ({ args: ['--header', `Authorization:Bearer ${secret}`] }),
  'an argument of env': (secret) => ({ args: [`KEY=${secret}`] }),
  "a shell's script": (secret) => ({ args: ['-c', `A=1 KEY='${secret}' node s.js`] }),
  'a JSON argument': (secret) => ({ args: [JSON.stringify({ db: { pat: secret } })] }),
  "the password in an argument's URL": (secret) => ({ args: [`pg://me:${inUrl(secret)}@db/a`] }),
  'a variable': (secret) => ({ env: { COLOUR: secret } }),
  'a header': (secret, url) => ({ url, headers: { 'X-Colour': secret } }),
  'a bearer token': (secret, url) => ({ url, headers: { Authorization: `Bearer ${secret}` } }),
  'a cookie': (secret, url) => ({ url, headers: { Cookie: `a=1; id=${secret}; b=2` } }),
  'a path': (secret, url) => ({ url: `${url}/s/${inUrl(secret)}/mcp` }),
  'a query': (secret, url) => ({ url: `${url}/mcp?a=1&k=${inUrl(secret)}` }),
};

export const ENCODINGS = {
  plain: (text) => text,
  json: (text) => JSON.stringify(text).replaceAll('/', '\\/').replaceAll('+', '\\u002B'),
  url: (text) => encodeURIComponent(text),
  form: (text) => String(new URLSearchParams({ text })),
  base64: (text) => `data:text/plain;base64,${Buffer.from(text).toString('base64')}`,
  base64url: (text) => Buffer.from(JSON.stringify({ text })).toString('base64url'),
  'wrapped base64': (text) => Buffer.from(text).toString('base64').replace(/.{12}/g, '$&\r\n'),
  'base64 in a URL': (text) => encodeURIComponent(Buffer.from(text).toString('base64')),
};
