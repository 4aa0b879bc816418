/** Names both the channel to the page, and the key under which the popup finds its attempt's id. */
export const SIGN_IN_CHANNEL = 'mcp-web-components sign-in';

/**
 * Where the popup returns. A login page can cut `window.opener`, so it reports by a channel, which
 * only pages of the same origin can hear.
 */
export const CALLBACK_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>Sign-in</title>
<p>You can close this window. If you are not signed in, go back to the page and try again.</p>
<script>
const key = '${SIGN_IN_CHANNEL}';
const query = location.search;
history.replaceState(null, '', location.pathname);
const channel = new BroadcastChannel(key);
channel.onmessage = ({ data }) => data.received === query && close();
let attempt;
try { attempt = sessionStorage.getItem(key); } catch {}
channel.postMessage({ query, attempt });
</script>
</html>
`;
