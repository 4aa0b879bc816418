// A new credential is tried before it is saved, since the sign-in that it replaces is gone for good.
import type { Grant } from '../adapters/sdk/sign-in/grant.js';
import { errorFor, type McpUiError } from '../core/errors.js';
import type { StoredServer } from './records.js';
import type { ServerConnection, SignInKeeper } from './server-connection.js';

export type Connect = (server: StoredServer, keeper: SignInKeeper) => ServerConnection;

const SAVES_NOTHING: SignInKeeper = {
  renew: async (grant) => grant,
  onChallenge() {},
  onProblem() {},
};

export async function assertWorks(
  server: StoredServer,
  grant: Grant,
  connect: Connect,
): Promise<void> {
  async function errorWith(tried: Grant): Promise<McpUiError | undefined> {
    const connection = connect({ ...server, grant: tried }, SAVES_NOTHING);
    return (await connection.check().finally(() => void connection.close())).error;
  }
  const refusal = (message: string): McpUiError =>
    errorFor('sign-in-failed', message, { signIn: { server: server.id, method: 'bearer' } });

  const error = await errorWith(grant);
  if (error) throw error.signIn ? refusal('The server refused this token.') : error;
  const wouldRevoke = server.grant.tokens && server.grant.discovery;
  if (wouldRevoke && !(await errorWith({})))
    throw refusal(
      'This token cannot be tested, since the server lists its tools for anyone. Sign out first to use it.',
    );
}
