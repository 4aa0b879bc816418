// What the handler's routes for `<mcp-server-list>` do, once `authorize` has allowed them.
import { summaryOf } from '../../core/catalog/summary.js';
import { errorFor, toPublicError } from '../../core/errors.js';
import { titleOf } from '../../core/tool-meta.js';
import { asString } from '../../core/util/json.js';
import type {
  ConnectionAnswers,
  ConnectionRequest,
  ConnectionRoute,
} from '../../core/wire/connections.js';
import { encodeError } from '../../core/wire/routes.js';
import { maskedUrl } from './address.js';
import { hasCredential, soleHeaderOf, type Credential } from './credential.js';
import { serverIn } from './records.js';
import type { Site } from './site.js';
import { matcherOfOff } from './tool-switches.js';
import type { NewServer, User } from './user-servers.js';

type Routes = {
  [Route in ConnectionRoute]: (
    user: User,
    request: ConnectionRequest,
    site: Site,
  ) => Promise<ConnectionAnswers[Route]>;
};

export const ROUTES: Routes = {
  async connections(user, _, site) {
    const { servers } = await user.records.read();
    return {
      servers: servers.map(({ id, url, title, enabled, alwaysAllowed = [] }) => ({
        id,
        url: site.offeredAt(url) ? url : maskedUrl(url),
        title,
        enabled,
        alwaysAllowed,
      })),
      offered: site.offered.map(({ id, url, title = id }) => ({ url, title })),
      hasOAuth: !!site.options.redirectUrl,
    };
  },

  async connection(user, { server }) {
    const { status, error, tools } = await user.link.check(server);
    // Read the record after the check, which may have cleared expired tokens.
    const stored = serverIn(await user.records.read(), server);
    const { grant, challenge } = stored;
    const isOff = matcherOfOff(stored);
    return {
      status,
      failure: error && encodeError(toPublicError(error)),
      hasToken: hasCredential(grant),
      header: soleHeaderOf(grant),
      takesSignIn: status === 'signed-out' || !!challenge,
      tools: tools.map((tool) => ({
        name: tool.name,
        title: titleOf(tool),
        summary: summaryOf(tool),
        enabled: !isOff(tool.name),
      })),
    };
  },

  async 'connection-add'(user, { fields }) {
    const { server, isKnown } = await user.save(fields as unknown as NewServer);
    return { id: server.id, isKnown };
  },

  async 'connection-update'(user, { server, fields: { enabled, tools, askAgain } }) {
    if (askAgain) return user.askAgain(server, askAgain);
    if (typeof enabled !== 'boolean')
      throw errorFor('bad-request', '"enabled" must be true or false.');
    return tools ? user.switchTools(server, tools, enabled) : user.update(server, { enabled });
  },

  'connection-remove': (user, { server }) => user.remove(server),

  'connection-token': (user, { server, fields }) =>
    user.useCredential(server, fields as Credential),

  'connection-sign-in': (user, { server, origin }) => user.signIns.begin(server, origin),

  'connection-callback': (user, { server, fields }) =>
    user.signIns.finish(server, new URLSearchParams(asString(fields.query))),

  'connection-sign-out': (user, { server }) => user.signIns.replace(server, {}),
};
