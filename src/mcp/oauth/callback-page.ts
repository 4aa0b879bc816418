/** Names the popup's BroadcastChannel, and the `sessionStorage` key of the attempt's id. */
export const SIGN_IN_CHANNEL = 'mcp-web-components sign-in';

/**
 * The OAuth redirect page, shown in the popup. A login page can clear `window.opener`, so this
 * reports on a BroadcastChannel, which only pages of the same origin can hear.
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
