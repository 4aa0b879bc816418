export { chat as POST } from '../../../../chat/backend.ts';
