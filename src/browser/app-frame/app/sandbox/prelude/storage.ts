/** Where the sandbox blocks Web Storage or cookies, supplies in-memory versions of them. */
export function supplyStorage(): void {
  for (const name of ['localStorage', 'sessionStorage'] as const) {
    if (throws(() => window[name].length)) {
      Object.defineProperty(window, name, { value: memoryStorage(), configurable: true });
    }
  }
  if (origin === 'null' || throws(() => document.cookie)) supplyCookies();
}

function throws(read: () => unknown): boolean {
  try {
    read();
    return false;
  } catch {
    return true;
  }
}

function memoryStorage(): object {
  const items = new Map<string | symbol, string>();
  const methods = {
    get length(): number {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: unknown) => items.get(String(key)) ?? null,
    setItem: (key: unknown, value: unknown) => void items.set(String(key), String(value)),
    removeItem: (key: unknown) => void items.delete(String(key)),
    clear: () => items.clear(),
  };
  // Items are properties too: `localStorage.theme = 'dark'`.
  return new Proxy(methods, {
    get: (target, key) => (key in target ? Reflect.get(target, key) : items.get(key)),
    set: (_, key, value) => !!items.set(key, String(value)),
    has: (target, key) => key in target || items.has(key),
    deleteProperty: (_, key) => items.delete(key) || true,
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(key)
        ? { value: items.get(key), writable: true, enumerable: true, configurable: true }
        : undefined,
  });
}

function supplyCookies(): void {
  const cookies = new Map<string, string>();
  Object.defineProperty(document, 'cookie', {
    configurable: true,
    get: () => [...cookies.values()].join('; '),
    set(text: unknown) {
      const cookie = String(text);
      const pair = cookie.split(';')[0]!.trim();
      const name = pair.split('=')[0]!;
      const expires = Date.parse(/;\s*expires=([^;]+)/i.exec(cookie)?.[1] ?? '');
      if (/;\s*max-age=(0|-)/i.test(cookie) || expires <= Date.now()) cookies.delete(name);
      else cookies.set(name, pair);
    },
  });
}
