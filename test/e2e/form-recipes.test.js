// Runs the recipes of docs/tool-form.md as they are written there.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { launchChromium } from '../support/browsers.js';
import { newUser, serveSite } from './support/deployed.js';

const DOC = readFileSync(new URL('../../docs/tool-form.md', import.meta.url), 'utf8');
const browser = await launchChromium();
after(() => browser.close());

const text = { type: 'string' };
const inputSchema = {
  type: 'object',
  properties: { q: text, cursor: text, team_id: text, content: text },
};
const TEAMS = { teams: [{ id: 't1', name: 'Sales' }] };

async function openRecipe(t, title) {
  const [, script] = new RegExp(`### ${title}\\n[^]*?\`\`\`js\\n([^]*?)\`\`\``).exec(DOC);
  const adapter = fakeAdapter(
    { main: [tool('echo', '', { inputSchema }), tool('list_teams')] },
    {
      async callTool({ name, arguments: args }) {
        const echo = { sent: JSON.stringify(args), next_cursor: args.cursor ? null : 'c2' };
        return { content: [], structuredContent: name === 'echo' ? echo : TEAMS };
      },
    },
  );
  const site = await serveSite(t, { handler: { adapter } });
  const body = `<mcp-tool-form id="form" api-url="/api" tool="echo"></mcp-tool-form>
    <mcp-app-frame id="teams" api-url="/api" tool="list_teams" hidden></mcp-app-frame>
    <button id="next" hidden>More</button><input id="picker" type="file">`;
  const page = await (await newUser(t, browser)).open(`${site.pageUrl(body)}&q=linked`);
  await page.evaluate(`(async () => { ${script} })()`);
  const shows = (args) => page.getByText(JSON.stringify(args), { exact: true }).waitFor();
  return { page, shows, run: () => page.getByRole('button', { name: 'Run' }).click() };
}

test('a link fills the form', async (t) => {
  const { run, shows } = await openRecipe(t, 'Fill the form from a link');
  await run();
  await shows({ q: 'linked' });
});

test('a cursor turns the page, and a new search starts at the first', async (t) => {
  const { page, run, shows } = await openRecipe(t, 'Page by a cursor');
  await run();
  await page.locator('#next').click();
  await shows({ cursor: 'c2' });
  assert.ok(await page.locator('#next').isHidden());
  await page.getByLabel('Q', { exact: true }).pressSequentially('ada');
  await run();
  await shows({ q: 'ada' });
});

test('another tool gives the choices', async (t) => {
  const { page, run, shows } = await openRecipe(t, 'Offer choices from another tool');
  await page.getByRole('combobox', { name: 'Team' }).selectOption({ label: 'Sales' });
  await run();
  await shows({ team_id: 't1' });
});

test('a file is sent as base64', async (t) => {
  const { page, run, shows } = await openRecipe(t, 'Send a file');
  const buffer = Buffer.from([0, 255, 128]);
  await page.setInputFiles('#picker', { name: 'a.bin', mimeType: 'image/png', buffer });
  await page.waitForFunction(() => window.form.fixed);
  await run();
  await shows({ content: buffer.toString('base64') });
});
