// Stand-ins for what your product has already: its model, its login and its settings.
import type { LanguageModel } from 'ai';
import { scriptedModel } from './scripted-model.ts';

const {
  MCP_SECRET = '',
  MCP_DATA = '.data/mcp',
  MCP_SAMPLES = 'http://127.0.0.1:5280',
} = process.env;

/** This is a script, not a model. For a real one, write 'provider/model' or your provider's object. */
export const model: LanguageModel = scriptedModel;

/** Here the page names its user in a cookie. Before you deploy, read your own session instead. */
export const userOf = ({ headers }: Request): string =>
  /\bmcp_demo_user=(alice|bob)\b/.exec(headers.get('cookie') ?? '')?.[1] ?? '';

export const secret = MCP_SECRET;
export const folder = MCP_DATA;
export const redirectUrl = '/assets/mcp/oauth-callback.html';
export const offered = [
  { id: 'sample', title: 'Sample server', url: `${MCP_SAMPLES}/examples/chat/mcp` },
  { id: 'account', title: 'Sample with a sign-in', url: `${MCP_SAMPLES}/protected/mcp` },
];
