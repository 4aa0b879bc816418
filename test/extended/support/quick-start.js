// What must hold for the quick start's page, whichever server it is behind.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { appIn } from '../../e2e/support/kit-page.js';
import { ROOT } from '../../support/site.js';

export const QUICK_START = join(ROOT, 'demo/examples/quick-start');
export const BUDGET_SERVER = '@modelcontextprotocol/server-budget-allocator';

/** The app has a row for each budget category only after it has got its tool's result. */
export async function assertShowsBudget(page) {
  await appIn(page.locator('mcp-app-frame')).getByText('Marketing').first().waitFor();
  assert.match(await page.locator('[part=tool]').innerText(), /get-budget-data/);
}

export async function assertRevalidatesApp(origin) {
  const url = `${origin}/api/mcp/app?tool=get-budget-data`;
  const first = await fetch(url);
  assert.match((await first.json()).result.contents[0].text, /^<!doctype html>/i);
  const again = await fetch(url, { headers: { 'if-none-match': first.headers.get('etag') } });
  assert.equal(again.status, 304);
}

/** The stream never ends, so its first line arrives only if nothing holds it back. */
export async function assertStreamsAtOnce(origin) {
  const { headers, body } = await fetch(`${origin}/api/mcp/events`, {
    headers: { 'accept-encoding': 'gzip' },
    signal: AbortSignal.timeout(30_000),
  });
  assert.equal(headers.get('content-encoding'), null);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  assert.match((await reader.read()).value, /^: heartbeat/);
  await reader.cancel();
}
