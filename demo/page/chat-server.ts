// The chat uses the demo's own server, which is at /mcp even when --config replaces the others.
import { ToolCatalog } from 'mcp-web-components';
import type { Card } from 'mcp-web-components/chat';
import { connectAdapter } from 'mcp-web-components/client';

export const SERVER = 'demo';
export const adapter = connectAdapter('/mcp', { id: SERVER });
export const catalog = new ToolCatalog(adapter);

/** A call's card before the model has written its input. */
export const cardFor = (id: string, tool: string): Card =>
  ({ version: 1, id, server: SERVER, tool, hasApp: tool === 'dashboard' }) as Card;
