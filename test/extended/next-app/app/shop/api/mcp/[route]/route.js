export { mcp as GET, mcp as POST } from '../../../../../chat/backend.ts';
