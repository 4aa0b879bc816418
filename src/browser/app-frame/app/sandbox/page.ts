/** The one sandbox page: the frame's `srcdoc` by default, and `sandbox.html` when it is served. */
export const sandboxPage = (relayScript: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="mcp-embedders" content="">
<title>MCP App sandbox</title>
<body><script>${relayScript}</script>
</html>
`;
