import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { Scenario } from './scenario.js';

await new Scenario().v1().connect(new StdioServerTransport());
