import {
  sweepRegularly,
  type RecordStore,
  type SharedStoreOptions,
} from '../../core/store/call-store.js';

type Row = Record<string, unknown>;
type Query = (text: string, values: unknown[]) => Promise<{ rows: Row[] }>;

// `IF NOT EXISTS` alone fails if two instances start together, or if the role lacks CREATE rights.
const CREATE = `DO $$ BEGIN
  IF to_regclass('mcp_store') IS NULL THEN
    PERFORM pg_advisory_xact_lock(hashtext('mcp_store'));
    CREATE TABLE IF NOT EXISTS mcp_store (key text PRIMARY KEY, value text NOT NULL, expires timestamptz);
    CREATE INDEX IF NOT EXISTS mcp_store_expires ON mcp_store (expires);
  END IF;
END $$`;
const IS_LIVE = '(expires IS NULL OR expires > now())';
const SET = `INSERT INTO mcp_store (key, value, expires)
  VALUES ($1, $2, now() + $3::float8 * interval '1 millisecond')
  ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = excluded.expires`;
const ADD = `${SET} WHERE mcp_store.expires <= now() RETURNING key`;
const REPLACE = `UPDATE mcp_store SET value = $3, expires = NULL
  WHERE key = $1 AND value = $2 AND ${IS_LIVE} RETURNING key`;
const GET = `SELECT value FROM mcp_store WHERE key = $1 AND ${IS_LIVE}`;
const DELETE = 'DELETE FROM mcp_store WHERE key = $1';
const SWEEP = 'DELETE FROM mcp_store WHERE expires <= now()';

/**
 * A store in PostgreSQL, for several instances to share. It makes the table `mcp_store` on first use.
 * @example postgresStore((text, values) => pool.query(text, values))
 */
export function postgresStore(query: Query, { prefix = '' }: SharedStoreOptions = {}): RecordStore {
  if (typeof query !== 'function')
    throw new TypeError(
      'postgresStore takes a function that runs one query, such as (text, values) => pool.query(text, values).',
    );
  let prepared: Promise<void> | undefined;

  async function prepare(): Promise<void> {
    await query(CREATE, []);
    sweepRegularly(() => query(SWEEP, []));
  }

  async function rowOf(text: string, key: string, ...values: unknown[]): Promise<Row | undefined> {
    await (prepared ??= prepare().catch((error: unknown) => {
      prepared = undefined;
      throw error;
    }));
    const result = await query(text, [prefix + key, ...values]);
    if (Array.isArray(result?.rows)) return result.rows[0];
    throw new TypeError('The function given to postgresStore must resolve to { rows }, as in pg.');
  }

  return {
    add: async (key, value, ttlMs) => !!(await rowOf(ADD, key, value, ttlMs ?? null)),
    replace: async (key, expected, value) => !!(await rowOf(REPLACE, key, expected, value)),
    set: (key, value, ttlMs) => rowOf(SET, key, value, ttlMs ?? null),
    get: async (key) => (await rowOf(GET, key))?.value as string | undefined,
    delete: (key) => rowOf(DELETE, key),
  };
}
