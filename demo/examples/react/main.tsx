import { McpAppFrame, McpToolCatalog, McpToolForm } from 'mcp-web-components/react';
import { StrictMode, useState, type ReactElement } from 'react';
import { createRoot } from 'react-dom/client';

// #region app
function App(): ReactElement {
  const [selected, setSelected] = useState<string>();
  return (
    <>
      <McpAppFrame mcpUrl="/mcp" tool="dashboard" toolInput={{ service: 'search' }} autoCall />
      <McpToolForm
        mcpUrl="/mcp"
        tool="list_orders"
        fixed={{ tenant: 'acme' }}
        values={{ status: 'paid' }}
      />
      <p>Selected: {selected ?? 'nothing'}</p>
      <McpToolCatalog
        apiUrl="/api/mcp"
        selected={selected}
        onMcpSelect={(event) => setSelected(event.selected)}
        tryIt
      />
    </>
  );
}
// #endregion

createRoot(document.getElementById('app')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
