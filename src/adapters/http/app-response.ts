// The handler's answer with an app, which is large and seldom changes. Compressing it is the host's
// job: Next.js drops a handler's `content-encoding`, and then compresses the bytes a second time.
import { sha256 } from '../../core/ids.js';

/**
 * An answer that the browser may keep, but must ask about before each use. The tag comes from the
 * bytes that this user would get now, so one user's copy is confirmed to another only if it is theirs too.
 */
export async function appResponse(request: Request, value: unknown): Promise<Response> {
  const json = JSON.stringify(value);
  const tag = (await sha256(json)).slice(0, 32);
  const headers = { etag: `W/"${tag}"`, 'cache-control': 'private, no-cache, must-revalidate' };
  // A proxy may add to a tag, as Apache does with "-gzip".
  return request.headers.get('if-none-match')?.includes(tag)
    ? new Response(null, { status: 304, headers })
    : new Response(json, { headers: { ...headers, 'content-type': 'application/json' } });
}
