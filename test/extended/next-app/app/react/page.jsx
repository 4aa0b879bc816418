import { McpAppFrame, McpToolCatalog } from 'mcp-web-components/react';

export default function Page() {
  return (
    <>
      <McpAppFrame apiUrl="/api/mcp" tool="get-budget-data" autoCall />
      <McpToolCatalog apiUrl="/api/mcp" tryIt />
    </>
  );
}
