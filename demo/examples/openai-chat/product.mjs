import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

export const folder = process.env.CHAT_DATA ?? '.data';
export const settings = {
  secret: process.env.MCP_SECRET,
  redirectUrl: '/dist/bundle/oauth-callback.html',
  // Lets you try a server on this computer. Remove this line before you deploy.
  allowUrl: (url) => url.hostname === '127.0.0.1' || undefined,
};

// Here anyone can be either user. Before you deploy, replace these two with your own login.
export const userOf = ({ headers }) => (/user=bob/.test(headers.get('cookie')) ? 'bob' : 'alice');
export const authorize = ({ headers }) =>
  /^(127\.0\.0\.1|localhost):\d+$/.test(headers.get('host'));

// This stands for your database. A call has one entry, which each of its cards replaces.
const chats = new Map();

export function chatOf(user) {
  const file = `${folder}/chat-${user}.json`;
  if (!chats.has(user)) chats.set(user, existsSync(file) ? JSON.parse(readFileSync(file)) : []);
  const entries = chats.get(user);
  function put(change) {
    const known = change.call && entries.find(({ call }) => call === change.call);
    const entry = Object.assign(known ?? { id: randomUUID() }, change);
    if (!known) entries.push(entry);
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, JSON.stringify(entries));
    return entry;
  }
  return { entries, put };
}
