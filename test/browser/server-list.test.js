// The panel in each engine. test/e2e/server-list.test.js has the sign-ins through a popup.
import { expect } from '@open-wc/testing';
import {
  $,
  $$,
  attach,
  box,
  button,
  create,
  expectAccessible,
  kit,
  part,
  press,
  textOf,
  type,
  until,
} from './support/page.js';

const SERVER = `${location.host}/fixtures/own/mcp`;

const newUser = () => `/fixtures/own/${crypto.randomUUID()}`;
const shows = (panel, text) => until(() => textOf($(panel, '.root')).includes(text));

async function pressOn(element, key) {
  element.focus();
  await press(key);
}

async function addServer(panel) {
  (await until(() => part(panel, 'url'))).focus();
  await type(`${SERVER}.`);
  await press('Enter');
  await shows(panel, 'Needs a sign-in');
}

describe('<mcp-server-list>', () => {
  it('adds a server, takes its token, switches its tools and removes it, by keyboard at 320 px', async () => {
    const apiUrl = newUser();
    const panel = attach(create('mcp-server-list', { apiUrl }), box('width: 320px'));
    const catalog = attach(create('mcp-tool-catalog', { apiUrl }));
    const toolCount = (count) => until(() => $$(catalog, '[part=tool]').length === count);
    await addServer(panel);
    await pressOn(part(panel, 'sign-in'), 'Enter');
    await until(() => panel.shadowRoot.activeElement?.name === 'token');
    await type('good-token');
    await press('Enter');
    await shows(panel, 'Tools: 2 of 2 on');
    await toolCount(2);

    await pressOn($(panel, 'li summary'), 'Enter');
    await pressOn(await until(() => part(panel, 'tool-switch')), ' ');
    await toolCount(1);
    await expectAccessible(panel);
    expect(panel.scrollWidth).to.equal(320);
    await pressOn(button(panel, 'All off'), 'Enter');
    await toolCount(0);
    await pressOn(part(panel, 'server-switch'), ' ');
    await shows(panel, 'Off');
    await pressOn(part(panel, 'remove'), 'Enter');
    await until(() => panel.shadowRoot.activeElement === button(panel, 'Cancel'));
    await expectAccessible(panel);
    await press('Escape');
    expect(panel.shadowRoot.activeElement).to.equal(part(panel, 'remove'));
    await press('Enter');
    await pressOn(await until(() => part(panel, 'confirm-remove')), 'Enter');
    await shows(panel, 'You have no servers yet');
    expect(panel.shadowRoot.activeElement).to.equal($(panel, '.blank'));
    expect(panel.seen.error).to.eql([]);
  });

  it('puts a switch back when the backend is down', async () => {
    let isDown = false;
    const adapter = kit.fetchAdapter(newUser(), {
      fetch: async (...request) => (isDown ? new Response('', { status: 502 }) : fetch(...request)),
    });
    const panel = attach(create('mcp-server-list', { adapter }));
    await addServer(panel);
    isDown = true;
    part(panel, 'server-switch').click();
    await shows(panel, 'HTTP 502');
    expect(part(panel, 'server-switch').checked).to.equal(true);
  });
});
