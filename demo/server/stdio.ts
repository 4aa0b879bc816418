import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createDemoServer } from './server.ts';

serveStdio(createDemoServer);
