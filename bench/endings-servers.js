// The MCP servers of the `endings` benchmark. They have a process of their own, so that their memory
// is not counted. Each message is answered with their URLs and the number of open sessions.
import { Asking } from '../test/node/support/asking.js';
import { sessionServer, sessionlessServer } from '../test/node/support/mcp-servers.js';

const forGood = { after() {} };
const stuck = new Asking();
stuck.hold();
const servers = {
  older: await sessionServer(forGood, new Asking()),
  newer: await sessionlessServer(forGood, new Asking()),
  'older-stuck': await sessionServer(forGood, stuck),
  'newer-stuck': await sessionlessServer(forGood, stuck),
};

function report() {
  const sessions = Object.values(servers).flatMap((each) => [...(each.sessions?.values() ?? [])]);
  process.send({
    urls: Object.fromEntries(Object.entries(servers).map(([id, { url }]) => [id, url])),
    sessions: sessions.filter(({ transport }) => transport).length,
  });
}

process.on('message', report).on('disconnect', () => process.exit());
report();
