import { withoutNulls } from '../../core/util/json.js';
import { translator, type StringKey, type Strings } from '../ui/strings.js';

/** Kept apart from the shared strings, so that the other elements do not load them. */
export const SERVER_LIST_WORDS = {
  noServers: 'You have no servers yet.',
  addServer: 'Add a server',
  serverUrl: 'Server address',
  offeredServers: 'Suggested',
  useToken: 'Use a token',
  header: 'Header (optional)',
  headerHelp: 'If the server wants its key in a header such as X-API-Key, enter that name too.',
  saveToken: 'Save',
  needsToken: 'This server has no sign-in page that this site can use. Paste a token instead.',
  alreadyAdded: 'You already have this server, as {name}.',
  editAddress: 'Edit address',
  moveSignsOut: 'Your sign-in does not move to another address, so you will have to sign in again.',
  confirmRemove: 'Remove {name}? Its sign-in and your choice of tools go with it.',
  tokenRefused: 'The server refused this token.',
  useNamed: 'Use {name}',
  toolsOn: 'Tools: {on} of {count} on',
  allOn: 'All on',
  allOff: 'All off',
  alwaysAllowed: 'Runs without asking you:',
  askAgain: 'Ask each time',
  'status-checking': 'Connecting…',
  'status-ready': 'Connected',
  'status-signed-out': 'Needs a sign-in',
  'status-error': 'Not working',
  'status-off': 'Off',
};

type OwnKey = keyof typeof SERVER_LIST_WORDS;

export type ServerListStrings = Strings & Partial<Record<OwnKey, string>>;
export type Translate = (
  key: StringKey | OwnKey,
  values?: Record<string, string | number>,
) => string;

export function translatorFor(strings: ServerListStrings | undefined): Translate {
  const all: ServerListStrings = { ...SERVER_LIST_WORDS, ...withoutNulls({ ...strings }) };
  return translator(all) as Translate;
}
